#include "binding/scene/columns.h"

#include "binding/support/list.h"

void cull_write_levels(lua_State *L, const Detail *details, size_t count, ItemsOut out) {
    if (out.buffer) {
        unsigned char *bytes = cull_buffer_resize(L, out.buffer, count, sizeof(uint32_t));
        for (size_t i = 0; i < count; i++) {
            const uint32_t level = details[i].level - 1U;
            memcpy(bytes + i * sizeof level, &level, sizeof level);
        }
        return;
    }
    const Filler filler = filler_of(L, out.index);
    for (size_t i = 0; i < count; i++) {
        push_integer(L, details[i].level);
        fill(filler, i);
    }
    cull_end_list(L, out.index, count);
}

void cull_write_floats(lua_State *L, const void *first, size_t stride, size_t count, ItemsOut out) {
    const unsigned char *from = first;
    if (out.buffer) {
        unsigned char *bytes = cull_buffer_resize(L, out.buffer, count, sizeof(float));
        for (size_t i = 0; i < count; i++) {
            memcpy(bytes + i * sizeof(float), from + i * stride, sizeof(float));
        }
        return;
    }
    const Filler filler = filler_of(L, out.index);
    for (size_t i = 0; i < count; i++) {
        lua_pushnumber(L, float_at(from + i * stride, 0));
        fill(filler, i);
    }
    cull_end_list(L, out.index, count);
}
