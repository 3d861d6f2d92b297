// Convex polygons in a picture, and the lines that cut them.
#pragma once

#include "core/base/assertion.h"
#include "core/occlusion/point.h"

// The function a x + b y + c. As an edge, it has its inside where that is positive.
typedef struct {
    double a, b, c;
} Line;

static inline double line_at(const Line *line, Point point) {
    return line->a * point.x + line->b * point.y + line->c;
}

// p * weight_p + q * weight_q
static inline Line line_blend(Line p, double weight_p, Line q, double weight_q) {
    return (Line){p.a * weight_p + q.a * weight_q, p.b * weight_p + q.b * weight_q,
                  p.c * weight_p + q.c * weight_q};
}

// Its inside is on the side to which (1, 0) turns toward (0, 1).
static inline Line line_through(Point from, Point to) {
    const Point step = point_sub(to, from);
    return (Line){-step.y, step.x, step.y * from.x - step.x * from.y};
}

enum { MAX_LINES = 24, LINE_STEP = 4 };

// In columns, for the kernels, which read them LINE_STEP at a time.
typedef struct {
    double a[MAX_LINES], b[MAX_LINES], c[MAX_LINES];
    int count;
} Lines;

static inline Line lines_at(const Lines *lines, unsigned i) {
    return (Line){lines->a[i], lines->b[i], lines->c[i]};
}

static inline void lines_set(Lines *lines, int i, Line line) {
    lines->a[i] = line.a;
    lines->b[i] = line.b;
    lines->c[i] = line.c;
}

// Sets the count, and fills the last step with lines that cut nothing.
static inline void lines_end(Lines *lines, int count) {
    ASSERT(count + LINE_STEP - 1 <= MAX_LINES);
    lines->count = count;
    for (int i = 0; i < LINE_STEP - 1; i++) {
        lines_set(lines, count + i, (Line){0, 0, 1});
    }
}

// The most corners that a fragment has. Loops take this many turns for one with fewer, so that the
// processor can predict them, and its last corner is repeated to fill them.
enum { FRAGMENT_CORNERS = 6 };

// Part of a picture, and the greatest nearness of something there.
typedef struct {
    float left, right, top, bottom;
    float nearest;
} ScreenRect;

static inline float rectangle_area(const ScreenRect *rectangle) {
    return (rectangle->right - rectangle->left) * (rectangle->bottom - rectangle->top);
}
