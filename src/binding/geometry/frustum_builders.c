// The ways to describe a frustum, each of which serves a constructor and a setter.
#include "binding/geometry/frustum.h"
#include "binding/support/matrix.h"
#include "binding/support/vector.h"

static void read_optional_convention(lua_State *L, int index, Convention *convention) {
    if (!lua_isnoneornil(L, index)) {
        *convention = cull_read_convention(argument(L, index, "convention"));
    }
}

void cull_build_matrix(lua_State *L, int first, Frustum *frustum, Convention *convention) {
    read_optional_convention(L, first + 1, convention);
    Mat4 matrix = cull_read_matrix(argument(L, first, "view_projection"), convention);
    if (!cull_frustum_from_matrices(frustum, &matrix, NULL, convention->clip)) {
        cull_fail(L,
                  "view_projection is singular; pass projection * view, and check its convention");
    }
}

// A perspective matrix has a zero in its last corner, in either layout.
static bool looks_swapped(const Mat4 *projection, const Mat4 *view) {
    return view->at[15] == 0 && projection->at[15] != 0;
}

void cull_build_camera(lua_State *L, int first, Frustum *frustum, Convention *convention) {
    read_optional_convention(L, first + 2, convention);
    Mat4 projection = cull_read_matrix(argument(L, first, "projection"), convention);
    Mat4 view = cull_read_matrix(argument(L, first + 1, "view"), convention);
    if (!cull_mat4_is_affine(&view)) {
        cull_refuse_projective(argument(L, first + 1, "view"), &view,
                               looks_swapped(&projection, &view) ? "pass the projection first"
                                                                 : cull_layout_fix(convention));
    }
    if (!cull_frustum_from_matrices(frustum, &projection, &view, convention->clip)) {
        cull_fail(L,
                  "%s is singular; look for a scale of zero or equal near and far, and check the "
                  "convention",
                  cull_mat4_invert(&view, NULL) ? "projection" : "view");
    }
}

Vec3 cull_direction_to(lua_State *L, Vec3 position, Vec3 target) {
    if (vec3_equal(position, target)) {
        cull_fail(L, "target is %s, where the camera is; move one of them",
                  vector_phrase(target).text);
    }
    return vec3_sub(target, position);
}

enum { PERSPECTIVE = 1 << 0, ORTHOGRAPHIC = 1 << 1 };

typedef struct {
    Vec3 position, direction, target, up;
    bool has_target;
    LensOptions lens;
} CameraOptions;

#define CAMERA_OPTIONS(ROW)                                                                        \
    ROW("position", position, vec3_splat(0), ANY_CALL, AS_POINT)                                   \
    ROW("direction", direction, xyz(0, 0, -1), ANY_CALL, AS_DIRECTION, INSTEAD_OF("target"))       \
    ROW("target", target, vec3_splat(0), ANY_CALL, AS_POINT, INSTEAD_OF("direction"),              \
        FLAG(has_target))                                                                          \
    ROW("up", up, xyz(0, 1, 0), ANY_CALL, AS_DIRECTION)                                            \
    ROW("near", lens.near_depth, NAN, PERSPECTIVE, AS_NUMBER(SIZE_RANGE), REQUIRED)                \
    ROW("near", lens.near_depth, NAN, ORTHOGRAPHIC, AS_NUMBER(COORDINATE_RANGE), REQUIRED)         \
    ROW("far", lens.far_depth, NAN, ANY_CALL, AS_NUMBER(FAR_RANGE), REQUIRED)                      \
    ROW("fov", lens.fov, NAN, PERSPECTIVE, AS_NUMBER(FOV_RANGE), REQUIRED)                         \
    ROW("aspect", lens.aspect, 1, PERSPECTIVE, AS_NUMBER(SIZE_RANGE))                              \
    ROW("width", lens.width, NAN, ORTHOGRAPHIC, AS_NUMBER(SIZE_RANGE), REQUIRED)                   \
    ROW("height", lens.height, NAN, ORTHOGRAPHIC, AS_NUMBER(SIZE_RANGE), REQUIRED)

DEFINE_OPTIONS(cull_camera_options, CameraOptions, CAMERA_OPTIONS)

Lens cull_lens_of(lua_State *L, const LensOptions *lens, bool perspective) {
    if (!(lens->far_depth > lens->near_depth)) {
        cull_fail(L, "far is %s; pass a number greater than near, or math.huge",
                  cull_number_phrase(lens->far_depth).text);
    }
    double half_height = perspective ? tan(lens->fov / 2) : lens->height / 2;
    double half_width = perspective ? half_height * lens->aspect : lens->width / 2;
    // Nothing can be placed beyond the limit of coordinates, so a far plane there is no far plane.
    return lens_centered(perspective, half_width, half_height, lens->near_depth,
                         lens->far_depth > MAX_COORDINATE ? INFINITY : lens->far_depth);
}

static void build_from_options(Argument table, unsigned call, Frustum *frustum) {
    CameraOptions options = {0};
    cull_camera_options_defaults(&options, call);
    cull_overlay_options(table, cull_camera_options(), call | FROM_SCRATCH, &options);
    Vec3 direction = options.has_target
                         ? cull_direction_to(table.L, options.position, options.target)
                         : options.direction;
    Camera camera = {cull_pose_looking(options.position, direction, options.up),
                     cull_lens_of(table.L, &options.lens, call == PERSPECTIVE)};
    cull_frustum_from_camera(frustum, &camera);
}

void cull_build_perspective(lua_State *L, int first, Frustum *frustum, Convention *convention) {
    (void)convention;
    build_from_options(argument(L, first, "options"), PERSPECTIVE, frustum);
}

void cull_build_orthographic(lua_State *L, int first, Frustum *frustum, Convention *convention) {
    (void)convention;
    build_from_options(argument(L, first, "options"), ORTHOGRAPHIC, frustum);
}

static Plane read_plane(Argument plane) {
    lua_State *L = plane.L;
    Phrase name = cull_name_phrase(plane);
    cull_read_array(plane, 4, 4, "numbers, {a, b, c, d}");
    double numbers[4];
    for (uint32_t i = 0; i < 4; i++) {
        numbers[i] = cull_read_coordinate(push_element(argument(L, plane.index, name.text), i + 1));
    }
    lua_pop(L, 4);
    Vec3 normal = xyz(numbers[0], numbers[1], numbers[2]);
    if (vec3_largest(normal) < MIN_SIZE) {
        cull_fail(L, "%s is %s; give it a normal that has some length", name.text,
                  cull_numbers_phrase(numbers, 4).text);
    }
    return (Plane){normal, numbers[3]};
}

void cull_build_planes(lua_State *L, int first, Frustum *frustum, Convention *convention) {
    (void)convention;
    Argument array = argument(L, first, "planes");
    Plane planes[MAX_FRUSTUM_PLANES];
    uint32_t count = cull_read_array(array, 1, MAX_FRUSTUM_PLANES, "planes");
    for (uint32_t i = 0; i < count; i++) {
        planes[i] = read_plane(push_element(array, i + 1));
        lua_pop(L, 1);
    }
    cull_frustum_from_planes(frustum, planes, (int)count);
}

void cull_build_enclosing(lua_State *L, int first, Frustum *frustum, Convention *convention) {
    (void)convention;
    Frustums frustums;
    Camera camera;
    refuse_surplus(L, first, "pass the frustums in one array, as in {left, right}");
    cull_read_camera(argument(L, first, "frustums"), &frustums);
    if (!cull_frustum_enclosing(&frustums, &camera)) {
        cull_fail(L, "frustums do not share a direction; pass cameras that look the same way, all "
                     "perspective or all orthographic");
    }
    cull_frustum_from_camera(frustum, &camera);
}
