// Counts the memory of the meshes and batches that a scene keeps alive, each once.
#include "core/store/scene.h"

// The first pass marks what it counts, and the second takes the marks off again.
static size_t visit(bool *is_counted, const Memory *memory, bool marks) {
    bool is_new = *is_counted != marks;
    *is_counted = marks;
    return is_new ? memory->bytes : 0;
}

static size_t visit_mesh(Mesh *mesh, bool marks) {
    return mesh ? visit(&mesh->is_counted, &mesh->memory, marks) : 0;
}

static size_t visit_batch(Instances *batch, bool marks) {
    size_t bytes = visit(&batch->is_counted, batch->collection.memory, marks);
    for (size_t i = 0; bytes && i < batch->meshes.count; i++) {
        bytes += visit_mesh(batch->meshes.at[i], marks);
    }
    return bytes;
}

static size_t visit_all(const Scene *scene, bool marks) {
    size_t bytes = 0;
    for (size_t slot = 0; slot < scene->meshes.capacity; slot++) {
        bytes += visit_mesh(scene->meshes.at[slot], marks);
    }
    for (size_t slot = 0; slot < scene->occluders.capacity; slot++) {
        bytes += visit_mesh(scene->occluders.at[slot].shape.mesh, marks);
    }
    for (size_t i = 0; i < scene->followers.count; i++) {
        const Follower *follower = scene->followers.at[i];
        bytes += visit_batch(follower->instances, marks);
        for (size_t geometry = 0; geometry < follower->occluders.count; geometry++) {
            bytes += visit_mesh(follower->occluders.at[geometry].mesh, marks);
        }
    }
    return bytes;
}

size_t cull_scene_held_bytes(Scene *scene) {
    cull_scene_update(scene);
    if (!scene->has_held_bytes) {
        scene->held_bytes = visit_all(scene, true);
        visit_all(scene, false);
        scene->has_held_bytes = true;
    }
    return scene->held_bytes;
}
