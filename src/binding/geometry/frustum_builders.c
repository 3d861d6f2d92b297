// The ways to describe a frustum, each of which serves a constructor and a setter.
#include "binding/geometry/frustum.h"
#include "binding/support/matrix.h"
#include "binding/support/vector.h"

enum { POSITION, DIRECTION, TARGET, UP, NEAR, FAR, FOV, ASPECT, WIDTH, HEIGHT };

static const char *const KEYS[] = {"position", "direction", "target", "up",     "near", "far",
                                   "fov",      "aspect",    "width",  "height", NULL};

#define POSE_AND_DEPTHS (OPTION(FOV) - 1)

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

static Pose read_pose(const Options *options) {
    Vec3 position = vec3_splat(0);
    Vec3 direction = xyz(0, 0, -1);
    Vec3 up = xyz(0, 1, 0);
    READ_OPTION(options, POSITION, cull_read_point, position);
    READ_OPTION(options, DIRECTION, cull_read_direction, direction);
    READ_OPTION(options, UP, cull_read_direction, up);
    if (is_given(option(options, TARGET))) {
        if (is_given(option(options, DIRECTION))) {
            cull_fail(options->L, "both direction and target are given; leave one out");
        }
        direction =
            cull_direction_to(options->L, position, cull_read_point(option(options, TARGET)));
    }
    return cull_pose_looking(position, direction, up);
}

// Nothing can be placed beyond the limit of coordinates, so a far plane there is no far plane.
static double read_far(Argument far_depth, double near_depth) {
    double depth = cull_read_number(far_depth, nextafter(near_depth, INFINITY), INFINITY,
                                    "a number greater than near, or math.huge");
    return depth > MAX_COORDINATE ? INFINITY : depth;
}

Lens cull_read_perspective_lens(Argument fov, Argument aspect, Argument near_depth,
                                Argument far_depth) {
    double half_height = tan(cull_read_fov(fov) / 2);
    double half_width = half_height * (is_given(aspect) ? cull_read_size(aspect) : 1);
    double nearest = cull_read_size(near_depth);
    return lens_centered(true, half_width, half_height, nearest, read_far(far_depth, nearest));
}

void cull_build_perspective(lua_State *L, int first, Frustum *frustum, Convention *convention) {
    (void)convention;
    Options options = cull_read_options(argument(L, first, "options"), KEYS,
                                        POSE_AND_DEPTHS | OPTION(FOV) | OPTION(ASPECT));
    Lens lens = cull_read_perspective_lens(option(&options, FOV), option(&options, ASPECT),
                                           option(&options, NEAR), option(&options, FAR));
    cull_frustum_from_camera(frustum, &(Camera){read_pose(&options), lens});
}

void cull_build_orthographic(lua_State *L, int first, Frustum *frustum, Convention *convention) {
    (void)convention;
    Options options = cull_read_options(argument(L, first, "options"), KEYS,
                                        POSE_AND_DEPTHS | OPTION(WIDTH) | OPTION(HEIGHT));
    double width = cull_read_size(option(&options, WIDTH));
    double height = cull_read_size(option(&options, HEIGHT));
    double nearest = cull_read_coordinate(option(&options, NEAR));
    Lens lens = lens_centered(false, width / 2, height / 2, nearest,
                              read_far(option(&options, FAR), nearest));
    cull_frustum_from_camera(frustum, &(Camera){read_pose(&options), lens});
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
