// A few matrix functions, for scripts that have no maths library. The type has no objects.
#include "binding/geometry/frustum.h"
#include "binding/support/matrix.h"
#include "binding/support/vector.h"

static int return_matrix(lua_State *L, int out, Mat4 matrix) {
    return cull_return_matrix(L, out, matrix, &CULL_OPENGL);
}

static int mat4_perspective(lua_State *L) {
    LensOptions given = {.fov = cull_read_number(argument(L, 1, "fov"), FOV_RANGE)};
    given.aspect = lua_isnoneornil(L, 2) ? 1 : cull_read_size(argument(L, 2, "aspect"));
    given.near_depth = cull_read_size(argument(L, 3, "near"));
    given.far_depth = cull_read_number(argument(L, 4, "far"), FAR_RANGE);
    Lens lens = cull_lens_of(L, &given, true);
    return return_matrix(L, 5, cull_projection_matrix(&lens, CULL_OPENGL.clip));
}

static int mat4_orthographic(lua_State *L) {
    static const char *const names[] = {"left", "right", "bottom", "top", "near", "far"};
    double sides[6];
    for (int i = 0; i < 6; i++) {
        sides[i] = cull_read_coordinate(argument(L, i + 1, names[i]));
        if (i % 2 && fabs(sides[i] - sides[i - 1]) < MIN_SIZE) {
            cull_refuse(argument(L, i + 1, names[i]), "make it differ from %s", names[i - 1]);
        }
    }
    Lens lens = {sides[0], sides[1], sides[2], sides[3], sides[4], sides[5], false};
    return return_matrix(L, 7, cull_projection_matrix(&lens, CULL_OPENGL.clip));
}

static int mat4_look_at(lua_State *L) {
    Cursor cursor = {L, 1};
    Vec3 eye = cull_next_point(&cursor, "eye");
    Vec3 direction = cull_direction_to(L, eye, cull_next_point(&cursor, "target"));
    Pose pose = cull_pose_looking(eye, direction, cull_next_direction(&cursor, "up"));
    return return_matrix(L, cursor.next, cull_view_matrix(&pose));
}

// Steps over an argument that was left out.
static bool skipped(Cursor *cursor) {
    bool is_nil = lua_isnoneornil(cursor->L, cursor->next);
    cursor->next += is_nil;
    return is_nil;
}

static int mat4_trs(lua_State *L) {
    Cursor cursor = {L, 1};
    Vec3 position = cull_next_point(&cursor, "position");
    double quaternion[4] = {0, 0, 0, 1};
    if (!skipped(&cursor)) {
        cull_next_quaternion(&cursor, quaternion);
    }
    Vec3 scale = skipped(&cursor) ? vec3_splat(1) : cull_next_point(&cursor, "scale");
    return return_matrix(L, cursor.next, cull_mat4_trs(position, quaternion, scale));
}

static int mat4_multiply(lua_State *L) {
    Mat4 a = cull_read_matrix(argument(L, 1, "a"), &CULL_OPENGL);
    Mat4 b = cull_read_matrix(argument(L, 2, "b"), &CULL_OPENGL);
    return return_matrix(L, 3, cull_mat4_multiply(&a, &b));
}

static int mat4_invert(lua_State *L) {
    Mat4 matrix = cull_read_matrix(argument(L, 1, "matrix"), &CULL_OPENGL);
    Mat4 inverse;
    if (!cull_mat4_invert(&matrix, &inverse)) {
        cull_fail(L, "matrix is singular, and has no inverse; look for a scale of zero");
    }
    return return_matrix(L, 2, inverse);
}

static int mat4_from(lua_State *L) {
    Convention convention = cull_read_convention(argument(L, 2, "convention"));
    return return_matrix(L, 3, cull_read_matrix(argument(L, 1, "matrix"), &convention));
}

static const luaL_Reg FUNCTIONS[] = {
    {"perspective", mat4_perspective},
    {"orthographic", mat4_orthographic},
    {"look_at", mat4_look_at},
    {"trs", mat4_trs},
    {"multiply", mat4_multiply},
    {"invert", mat4_invert},
    {"from", mat4_from},
    {NULL, NULL},
};

const Type CULL_MAT4 = {.name = "mat4"};
const Api CULL_MAT4_API = {&CULL_MAT4, .constructors = FUNCTIONS,
                           .options = {cull_convention_options}};
