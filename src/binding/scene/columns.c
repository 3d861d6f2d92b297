#include "binding/scene/columns.h"

#include "binding/support/list.h"

static float measure_in(const Detail *detail, Column column) {
    return column == COLUMN_DISTANCE ? detail->distance : detail->screen_size;
}

static void pack_column(unsigned char *bytes, const Detail *details, size_t count, Column column) {
    for (size_t i = 0; i < count; i++) {
        uint32_t level = details[i].level - 1U;
        float measure = measure_in(&details[i], column);
        memcpy(bytes + i * sizeof level, column == COLUMN_LEVEL ? (void *)&level : (void *)&measure,
               sizeof level);
    }
}

static void fill_column(Filler out, const Detail *details, size_t count, Column column) {
    for (size_t i = 0; i < count; i++) {
        if (column == COLUMN_LEVEL) {
            push_integer(out.L, details[i].level);
        } else {
            lua_pushnumber(out.L, measure_in(&details[i], column));
        }
        fill(out, i);
    }
    cull_end_list(out.L, out.table, count);
}

void cull_write_column(lua_State *L, const Detail *details, size_t count, Column column,
                       ItemsOut out) {
    if (out.buffer) {
        pack_column(cull_buffer_resize(L, out.buffer, count, sizeof(float)), details, count,
                    column);
    } else {
        fill_column(filler_of(L, out.index), details, count, column);
    }
}
