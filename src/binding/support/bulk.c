// The arguments of bulk moves. All are checked before anything moves.
#include "binding/geometry/buffer.h"
#include "binding/support/matrix.h"
#include "binding/support/source.h"

// An array, or a Buffer of four-byte values.
typedef struct {
    Argument argument;
    LuaBuffer *buffer;
    size_t count;               // known at once for an array
    const unsigned char *bytes; // NULL for an array
} Values;

static Values open_values(Argument argument, uint32_t most, const char *elements) {
    Values values = {argument, cull_to_object(argument.L, argument.index, &CULL_BUFFER), 0, NULL};
    if (!values.buffer) {
        values.count = cull_read_array_length(argument, 0, most, elements);
    }
    return values;
}

static void look_at_buffer(Values *values) {
    if (!values->buffer) {
        return;
    }
    values->bytes = cull_buffer_bytes(values->argument.L, values->buffer);
    if (values->buffer->size % 4) {
        cull_fail(values->argument.L, "%s has %lu bytes; pass a Buffer of whole four-byte values",
                  values->argument.name, (unsigned long)values->buffer->size);
    }
    values->count = values->buffer->size / 4;
}

static void check_counts(Values *items, Values *data, uint32_t numbers_each) {
    look_at_buffer(items);
    look_at_buffer(data);
    if (data->count != (uint64_t)items->count * numbers_each) {
        cull_fail(
            data->argument.L,
            "data has a length of %lu, and %s of %lu; pass %lu numbers for each, in one flat list",
            (unsigned long)data->count, items->argument.name, (unsigned long)items->count,
            (unsigned long)numbers_each);
    }
}

static void read_movers(LuaSource *self, const SourceType *kind, const Values *items) {
    Moves *moves = &self->moves;
    check_memory(items->argument.L,
                 ARRAY_RESERVE_BLANK(&self->owner.memory, &moves->slots, items->count));
    moves->slots.count = items->count;
    if (items->bytes && items->count) {
        memcpy(moves->slots.at, items->bytes, items->count * 4);
        kind->find_movers(1, items->argument, &moves->slots);
        return;
    }
    for (uint32_t i = 0; i < items->count; i++) {
        moves->slots.at[i] = kind->read_mover(1, push_element(items->argument, i + 1));
        lua_pop(items->argument.L, 1);
    }
}

// The first loop has no exit, so that it is compiled to vectors.
static void check_floats(const Values *data, const unsigned char *bytes) {
    uint32_t doubtful = 0;
    for (size_t i = 0; i < data->count; i++) {
        doubtful |= !(fabsf(float_at(bytes, i)) < (float)MAX_COORDINATE);
    }
    for (uint32_t i = 0; doubtful && i < data->count; i++) {
        lua_State *L = data->argument.L;
        lua_pushnumber(L, float_at(bytes, i));
        cull_read_coordinate((Argument){L, data->argument.name, lua_gettop(L), i + 1});
        lua_pop(L, 1);
    }
}

static void read_numbers(const Values *data, double *numbers) {
    lua_State *L = data->argument.L;
    for (uint32_t i = 0; i < data->count; i++) {
        int type = raw_element(L, data->argument.index, i + 1);
        numbers[i] = lua_tonumber(L, -1);
        lua_pop(L, 1);
        if (type != LUA_TNUMBER || !(fabs(numbers[i]) <= MAX_COORDINATE)) {
            cull_read_coordinate(push_element(data->argument, i + 1));
        }
    }
}

// As nearly every matrix is, and quick to see.
static bool has_exact_bottom_row(const unsigned char *matrix) {
    uint32_t words[4];
    for (size_t column = 0; column < 4; column++) {
        memcpy(&words[column], matrix + (4 * column + 3) * sizeof(float), sizeof(float));
    }
    return !(words[0] | words[1] | words[2]) && float_at(matrix, 15) == 1;
}

static void check_affine(lua_State *L, const Moves *moves) {
    for (size_t i = 0; i < moves->slots.count; i++) {
        if (moves->floats && has_exact_bottom_row(moves->floats + TRANSFORM_BYTES * i)) {
            continue;
        }
        Mat4 matrix = moves_matrix(moves, i);
        if (!cull_mat4_is_affine(&matrix)) {
            cull_refuse_projective(
                argument(L, 3, cull_phrase("matrix %lu of data", (unsigned long)i + 1).text),
                &matrix, "bulk data is always column-major, so transpose a row-major matrix");
        }
    }
}

void *cull_read_moves(lua_State *L, const SourceType *kind, const char *items_name,
                      uint32_t numbers_each) {
    cull_read_self(L, kind->type);
    take_arguments(L, 3);
    Values items = open_values(argument(L, 2, items_name), MAX_OBJECTS, items_name);
    Values data = open_values(argument(L, 3, "data"), MAX_OBJECTS * TRANSFORM_NUMBERS, "numbers");
    check_counts(&items, &data, numbers_each);
    if (!items.buffer) {
        cull_make_array_plain(items.argument, (uint32_t)items.count, items_name);
    }
    if (!data.buffer) {
        cull_make_array_plain(data.argument, (uint32_t)data.count, "numbers");
    }

    LuaSource *self = cull_read_self(L, kind->type);
    Moves *moves = &self->moves;
    check_counts(&items, &data, numbers_each); // a metamethod may have written a Buffer
    read_movers(self, kind, &items);
    moves->floats = data.bytes;
    if (data.bytes) {
        check_floats(&data, data.bytes);
    } else {
        check_memory(L, ARRAY_RESERVE_BLANK(&self->owner.memory, &moves->numbers, data.count));
        read_numbers(&data, moves->numbers.at);
    }
    if (numbers_each == TRANSFORM_NUMBERS) {
        check_affine(L, moves);
    }
    return self;
}
