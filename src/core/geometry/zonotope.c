// The nearest point, by an active set (Stark and Parker, "Bounded-Variable Least-Squares").
#include "core/geometry/zonotope.h"

// Each round gets nearer, so only rounding could use up this many.
enum { MAX_ROUNDS = 32 };

typedef struct {
    const Generator *generators;
    int count;
    double amounts[MAX_GENERATORS]; // of each step, in the nearest point so far
    Vec3 offset;                    // from that point to the target
    double rounding;                // in `offset`
    int free[3];                    // the generators being solved for, which are independent
    int free_count;
} Descent;

static void move(Descent *descent, int generator, double amount) {
    const Generator *moved = &descent->generators[generator];
    amount = clamped(amount, moved->low, moved->high);
    Vec3 shift = vec3_scale(moved->step, amount - descent->amounts[generator]);
    descent->amounts[generator] = amount;
    descent->offset = vec3_sub(descent->offset, shift);
    descent->rounding += 4 * DBL_EPSILON * vec3_largest(shift);
}

// The generator that has room to get nearer most steeply, or -1.
static int steepest(const Descent *descent) {
    int best = -1;
    double best_slope = descent->rounding;
    for (int i = 0; i < descent->count; i++) {
        const Generator *generator = &descent->generators[i];
        double pull = vec3_dot(generator->step, descent->offset);
        double limit = pull > 0 ? generator->high : generator->low;
        double length = vec3_manhattan(generator->step);
        if (descent->amounts[i] != limit && fabs(pull) > best_slope * length) {
            best = i;
            best_slope = fabs(pull) / length;
        }
    }
    return best;
}

// The changes to the free amounts that leave the least offset, by modified Gram-Schmidt. False if
// the free generators are not independent after all.
static bool least_squares(const Descent *descent, double changes[3]) {
    Vec3 bases[3];
    double shares[3][3];
    Vec3 rest = descent->offset;
    for (int i = 0; i < descent->free_count; i++) {
        Vec3 step = descent->generators[descent->free[i]].step;
        bases[i] = step;
        for (int j = 0; j < i; j++) {
            shares[i][j] = vec3_dot(bases[i], bases[j]) / vec3_dot(bases[j], bases[j]);
            bases[i] = vec3_along(bases[i], bases[j], -shares[i][j]);
        }
        if (!(vec3_dot(bases[i], bases[i]) > 0x1p-90 * vec3_dot(step, step))) {
            return false;
        }
        changes[i] = vec3_dot(rest, bases[i]) / vec3_dot(bases[i], bases[i]);
        rest = vec3_along(rest, bases[i], -changes[i]);
    }
    for (int i = descent->free_count - 1; i > 0; i--) {
        for (int j = 0; j < i; j++) {
            changes[j] -= changes[i] * shares[i][j];
        }
    }
    return true;
}

// Makes the changes until a generator runs out, and holds that one there. False if none does.
static bool advance(Descent *descent, const double changes[3]) {
    int stopped = -1;
    double share = 1;
    for (int i = 0; i < descent->free_count; i++) {
        const Generator *generator = &descent->generators[descent->free[i]];
        double room = (changes[i] > 0 ? generator->high : generator->low) -
                      descent->amounts[descent->free[i]];
        if (fabs(room) < fabs(changes[i]) * share) {
            stopped = i;
            share = room / changes[i];
        }
    }
    for (int i = 0; i < descent->free_count; i++) {
        double change = i == stopped ? copysign(INFINITY, changes[i]) : changes[i] * share;
        move(descent, descent->free[i], descent->amounts[descent->free[i]] + change);
    }
    if (stopped >= 0) {
        descent->free[stopped] = descent->free[--descent->free_count];
    }
    return stopped >= 0;
}

static bool descend(Descent *descent) {
    int next = descent->free_count < 3 ? steepest(descent) : -1;
    if (next < 0) {
        return false;
    }
    descent->free[descent->free_count++] = next;
    double changes[3];
    do {
        if (!least_squares(descent, changes)) {
            descent->free_count--;
            return false;
        }
    } while (advance(descent, changes));
    return true;
}

Vec3 cull_zonotope_offset(const Zonotope *zonotope, Vec3 point) {
    Descent descent = {.generators = zonotope->generators,
                       .count = zonotope->count,
                       .offset = vec3_sub(point, zonotope->origin)};
    // For generators at right angles, this first guess is the answer.
    for (int i = 0; i < descent.count; i++) {
        Vec3 step = descent.generators[i].step;
        move(&descent, i, vec3_dot(descent.offset, step) / larger(vec3_dot(step, step), DBL_MIN));
    }
    descent.rounding += 4 * DBL_EPSILON * vec3_largest(descent.offset);
    for (int round = 0; round < MAX_ROUNDS && descend(&descent);) {
        round++;
    }
    bool is_outside = descent.free_count < 3 && vec3_largest(descent.offset) > 4 * descent.rounding;
    return is_outside ? descent.offset : vec3_splat(0);
}
