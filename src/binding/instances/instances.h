#pragma once

#include "binding/support/convention.h"
#include "binding/support/draws.h"
#include "binding/support/source.h"

typedef struct {
    LuaSource source;
    Instances instances;
    Convention convention;
} LuaInstances;

extern const Type CULL_INSTANCES;

// Pushes the options with which Instances.new would make its like, column-major and unmoved.
void cull_push_batch_options(lua_State *L, const LuaInstances *object);
extern const SourceType CULL_INSTANCES_SOURCE;

// The slot of an index from 1. `instances` is an absolute index.
uint32_t cull_read_instance(int instances, Argument index);

// batch_camera.c

// The camera of a cull of instances or cells. The views are indices on the stack, or 0.
typedef struct {
    Frustums frustums; // unless it is a view
    int view, eye_view;
} BatchCamera;

// Frustums, or a View.
void cull_read_batch_camera(Argument given, BatchCamera *camera);

// As cull_read_query, where `eye` may be a View.
void cull_read_batch_query(Argument table, unsigned call, BatchCamera *camera,
                           QueryOptions *options);

// Call it once no more Lua code will run.
void cull_request_batch(lua_State *L, Request *request, Collection *source, const Query *query,
                        const BatchCamera *camera);
