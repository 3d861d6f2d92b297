// The ways to describe a frustum, each of which serves a constructor and a setter.
#include "binding/geometry/frustum.h"
#include "binding/support/matrix.h"
#include "binding/support/vector.h"

// It is the call's last argument.
static Convention read_convention(lua_State *L, int index, const LuaFrustum *object) {
    take_arguments(L, index);
    return lua_isnil(L, index) ? object->convention
                               : cull_read_convention(argument(L, index, "convention"));
}

static bool set_matrices(LuaFrustum *object, const Mat4 *projection, const Mat4 *view,
                         const Convention *convention) {
    Frustum frustum;
    if (!cull_frustum_from_matrices(&frustum, projection, view,
                                    cull_clip_of_host(convention, projection, !view))) {
        return false;
    }
    set_frustum(object, &frustum);
    object->convention = *convention;
    return true;
}

static void build_matrix(lua_State *L, int first, LuaFrustum *object) {
    Convention convention = read_convention(L, first + 1, object);
    Mat4 matrix = cull_read_matrix(argument(L, first, "view_projection"), &convention);
    if (!set_matrices(object, &matrix, NULL, &convention)) {
        cull_fail(L,
                  "view_projection is singular; pass projection * view, and check its convention");
    }
}

// A perspective matrix has a zero in its last corner, in either layout.
static bool looks_swapped(const Mat4 *projection, const Mat4 *view) {
    return view->at[15] == 0 && projection->at[15] != 0;
}

static void build_camera(lua_State *L, int first, LuaFrustum *object) {
    Convention convention = read_convention(L, first + 2, object);
    Mat4 projection = cull_read_matrix(argument(L, first, "projection"), &convention);
    Mat4 view = cull_read_matrix(argument(L, first + 1, "view"), &convention);
    if (!cull_mat4_is_affine(&view)) {
        cull_refuse_projective(argument(L, first + 1, "view"), &view,
                               looks_swapped(&projection, &view) ? "pass the projection first"
                                                                 : cull_layout_fix(&convention));
    }
    if (!set_matrices(object, &projection, &view, &convention)) {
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
    ROW("near", lens.near_depth, NAN, PERSPECTIVE, AS_NUMBER(SIZE_RANGE))                          \
    ROW("near", lens.near_depth, NAN, ORTHOGRAPHIC, AS_NUMBER(COORDINATE_RANGE))                   \
    ROW("far", lens.far_depth, NAN, ANY_CALL, AS_NUMBER(FAR_RANGE))                                \
    ROW("fov", lens.fov, NAN, PERSPECTIVE, AS_NUMBER(FOV_RANGE))                                   \
    ROW("aspect", lens.aspect, 1, PERSPECTIVE, AS_NUMBER(SIZE_RANGE))                              \
    ROW("width", lens.width, NAN, ORTHOGRAPHIC, AS_NUMBER(SIZE_RANGE))                             \
    ROW("height", lens.height, NAN, ORTHOGRAPHIC, AS_NUMBER(SIZE_RANGE))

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

// For a camera that was made some other way, as from a matrix.
static void measure_lens(const Frustum *frustum, LensOptions *lens) {
    const Edge *edges = frustum->edges;
    lens->near_depth = isfinite(frustum->near_depth) ? frustum->near_depth : NAN;
    lens->far_depth = frustum->padded_far;
    if (frustum->perspective) {
        double height = vec3_distance(edges[0].step, edges[3].step);
        lens->fov = 2 * atan(height / 2);
        lens->aspect = vec3_distance(edges[0].step, edges[1].step) / height;
    } else {
        lens->width = vec3_distance(edges[0].origin, edges[1].origin);
        lens->height = vec3_distance(edges[0].origin, edges[3].origin);
    }
}

static void require_lens_option(lua_State *L, const char *key, double value, double least) {
    if (!(value >= least)) {
        cull_fail(L, "%s is nil; give it, as it has no default and there is none to keep", key);
    }
}

static void check_lens(lua_State *L, const LensOptions *lens, bool perspective) {
    if (perspective) {
        require_lens_option(L, "fov", lens->fov, MIN_SIZE);
        require_lens_option(L, "aspect", lens->aspect, MIN_SIZE);
    } else {
        require_lens_option(L, "width", lens->width, MIN_SIZE);
        require_lens_option(L, "height", lens->height, MIN_SIZE);
    }
    require_lens_option(L, "near", lens->near_depth, perspective ? MIN_SIZE : -MAX_COORDINATE);
    require_lens_option(L, "far", lens->far_depth, -INFINITY);
}

static void build_from_options(lua_State *L, int first, unsigned call, LuaFrustum *object) {
    take_arguments(L, first);
    CameraOptions options = {0};
    cull_camera_options_defaults(&options, call);
    if (object->has_lens) {
        options.lens = object->lens;
    } else if (object->frustum.is_camera) {
        measure_lens(&object->frustum, &options.lens);
    }
    cull_overlay_options(cull_require_options(argument(L, first, "options")), cull_camera_options(),
                         call, &options);
    check_lens(L, &options.lens, call == PERSPECTIVE);
    Vec3 direction = options.has_target ? cull_direction_to(L, options.position, options.target)
                                        : options.direction;
    Camera camera = {cull_pose_looking(options.position, direction, options.up),
                     cull_lens_of(L, &options.lens, call == PERSPECTIVE)};
    cull_frustum_from_camera(&object->frustum, &camera);
    object->lens = options.lens;
    object->has_lens = true;
    object->is_pending = false;
}

static void build_perspective(lua_State *L, int first, LuaFrustum *object) {
    build_from_options(L, first, PERSPECTIVE, object);
}

static void build_orthographic(lua_State *L, int first, LuaFrustum *object) {
    build_from_options(L, first, ORTHOGRAPHIC, object);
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

static void build_planes(lua_State *L, int first, LuaFrustum *object) {
    take_arguments(L, first);
    Argument array = argument(L, first, "planes");
    Plane planes[MAX_FRUSTUM_PLANES];
    uint32_t count = cull_read_array(array, 1, MAX_FRUSTUM_PLANES, "planes");
    for (uint32_t i = 0; i < count; i++) {
        planes[i] = read_plane(push_element(array, i + 1));
        lua_pop(L, 1);
    }
    Frustum frustum;
    cull_frustum_from_planes(&frustum, planes, (int)count);
    set_frustum(object, &frustum);
}

static void build_enclosing(lua_State *L, int first, LuaFrustum *object) {
    Frustums frustums;
    Camera camera;
    refuse_surplus(L, first, "pass the frustums in one array, as in {left, right}");
    take_arguments(L, first);
    cull_read_camera(argument(L, first, "frustums"), &frustums);
    if (!cull_frustum_enclosing(&frustums, &camera)) {
        cull_fail(L, "frustums do not share a direction; pass cameras that look the same way, all "
                     "perspective or all orthographic");
    }
    Frustum frustum;
    cull_frustum_from_camera(&frustum, &camera);
    set_frustum(object, &frustum);
}

// Each reads the arguments from `first` on, and only then changes the object.
typedef void FrustumBuilder(lua_State *L, int first, LuaFrustum *object);

static int construct(lua_State *L, FrustumBuilder *build) {
    LuaFrustum made = {.header.type = &CULL_FRUSTUM};
    build(L, 1, &made);
    *(LuaFrustum *)cull_new_object(L, &CULL_FRUSTUM, 0) = made;
    return 1;
}

static int rebuild(lua_State *L, FrustumBuilder *build) {
    LuaFrustum *self = cull_read_self(L, &CULL_FRUSTUM);
    frustum_of(self);
    build(L, 2, self);
    return return_self(L);
}

#define CONSTRUCTOR_AND_SETTER(way, builder)                                                       \
    static int frustum_from_##way(lua_State *L) {                                                  \
        return construct(L, builder);                                                              \
    }                                                                                              \
    static int frustum_set_##way(lua_State *L) {                                                   \
        return rebuild(L, builder);                                                                \
    }

CONSTRUCTOR_AND_SETTER(matrix, build_matrix)
CONSTRUCTOR_AND_SETTER(camera, build_camera)
CONSTRUCTOR_AND_SETTER(perspective, build_perspective)
CONSTRUCTOR_AND_SETTER(orthographic, build_orthographic)
CONSTRUCTOR_AND_SETTER(planes, build_planes)
CONSTRUCTOR_AND_SETTER(enclosing, build_enclosing)

static const luaL_Reg CONSTRUCTORS[] = {
    {"from_matrix", frustum_from_matrix},
    {"from_camera", frustum_from_camera},
    {"perspective", frustum_from_perspective},
    {"orthographic", frustum_from_orthographic},
    {"from_planes", frustum_from_planes},
    {"enclosing", frustum_from_enclosing},
    {NULL, NULL},
};

static const luaL_Reg METHODS[] = {
    {"set_matrix", frustum_set_matrix},
    {"set_camera", frustum_set_camera},
    {"set_perspective", frustum_set_perspective},
    {"set_orthographic", frustum_set_orthographic},
    {"set_planes", frustum_set_planes},
    {"set_enclosing", frustum_set_enclosing},
    {NULL, NULL},
};

const Api CULL_FRUSTUM_BUILDERS = {&CULL_FRUSTUM, .constructors = CONSTRUCTORS, .methods = METHODS,
                                   .options = {cull_camera_options}};
