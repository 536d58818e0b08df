/* Stance for C99, and for any language that can call C. Link stance::c.
 *
 * Errors     Each function returns a stance_status, and writes its results only with STANCE_OK.
 * Handles    One that is null, destroyed or of another kind is STANCE_BAD_HANDLE, and is never followed.
 * Ownership  What you pass in is copied, or used only during the call. But `user` pointers and attached objects stay
 *            yours, and must last while Stance may pass them to your callbacks. What a callback is given lasts until it
 *            returns. Text and values that a function gives you are Stance's, and last until the same thread next gets
 *            text or a value from one. You free only what you have made with a `_create` function, by its `_destroy`.
 * Text       It is UTF-8, and a NUL follows all that Stance gives you.
 * Options    A struct that begins with `struct_size` may grow. Set that to its size, and leave the rest zero for the
 *            defaults, as STANCE_NEW does. A pointer named `options` may be null.
 * Callbacks  They must return: no longjmp and no exception. What they may call is as in C++.
 * Threads    One thread at a time may use a world or a snapshot, or add to a registry. */
#ifndef STANCE_STANCE_H
#define STANCE_STANCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(_WIN32) && defined(stance_c_EXPORTS)
#define STANCE_API __declspec(dllexport)
#elif defined(_WIN32)
#define STANCE_API __declspec(dllimport)
#else
#define STANCE_API __attribute__((visibility("default")))
#endif

/* A pointer to options, as in STANCE_NEW(stance_world_options, .seed = 7). It lasts to the end of its block. */
#define STANCE_NEW(type, ...) (&(type){.struct_size = sizeof(type), __VA_ARGS__})

/* The name, offset and width that stance_add_field takes. */
#define STANCE_MEMBER(type, member) #member, offsetof(type, member), sizeof(((type*)0)->member)

#ifdef __cplusplus
extern "C" {
#endif

typedef struct stance_registry stance_registry;
typedef struct stance_world stance_world;
typedef struct stance_snapshot stance_snapshot;
typedef struct stance_call stance_call; /* A callback that is running. It is stale once that has returned. */

typedef uint64_t stance_entity; /* 0 is none. */
typedef uint64_t stance_machine;
typedef uint64_t stance_observer;

/* Such as "0.1.0". The text is static. */
STANCE_API const char* stance_version(void);

/* Errors */

typedef int32_t stance_status;
enum {
  STANCE_OK = 0,
  STANCE_BAD_ARGUMENT = 1, /* A null pointer, or a number or a struct that makes no sense. */
  STANCE_BAD_HANDLE = 2,   /* Also an entity that is gone, and a machine that is unloaded. */
  STANCE_REFUSED = 3,      /* A file has errors, or the world cannot do that. The error's code says why. */
  STANCE_FAILED = 4        /* Memory has run out. Destroy the world. */
};

typedef struct stance_diagnostic {
  const char* code; /* Stable, such as "unknown-name". */
  const char* message;
  const char* help;
  const char* file; /* Empty if the cause is a call. */
  uint32_t line;    /* These two count from 1, and are 0 where there is none. */
  uint32_t column;
} stance_diagnostic;

/* These tell of the thread's last call that failed. What they give lasts until its next one fails. */

/* All of its diagnostics, as a compiler prints them. Never null. */
STANCE_API const char* stance_error_text(void);
/* That of the first. Never null. */
STANCE_API const char* stance_error_code(void);
/* Null past the last. */
STANCE_API const stance_diagnostic* stance_error_at(size_t index);

/* Values */

typedef int32_t stance_kind;
enum {
  STANCE_REF = 0, /* So a value that is all zeros is none. */
  STANCE_BOOL = 1,
  STANCE_INT = 2,
  STANCE_FLOAT = 3,
  STANCE_STRING = 4,
  STANCE_VEC2 = 5,
  STANCE_VEC3 = 6,
  STANCE_LIST = 7
};

/* It borrows its text and its items. An enum is its member's name, but to and from your functions its number. */
typedef struct stance_value {
  stance_kind kind;
  union {
    stance_entity entity;
    bool boolean;
    int64_t integer;
    double number;
    double vector[3];
    struct {
      const char* data;
      size_t size;
    } text;
    struct {
      const struct stance_value* items;
      size_t size;
    } list;
  } as;
} stance_value;

typedef struct stance_named_value {
  const char* name;
  stance_value value;
} stance_named_value;

static inline stance_value stance_ref(stance_entity entity) {
  stance_value value;
  memset(&value, 0, sizeof value);
  value.as.entity = entity;
  return value;
}

static inline stance_value stance_bool(bool boolean) {
  stance_value value = stance_ref(0);
  value.kind = STANCE_BOOL;
  value.as.boolean = boolean;
  return value;
}

static inline stance_value stance_int(int64_t integer) {
  stance_value value = stance_ref(0);
  value.kind = STANCE_INT;
  value.as.integer = integer;
  return value;
}

static inline stance_value stance_float(double number) {
  stance_value value = stance_ref(0);
  value.kind = STANCE_FLOAT;
  value.as.number = number;
  return value;
}

static inline stance_value stance_string(const char* text) {
  stance_value value = stance_ref(0);
  value.kind = STANCE_STRING;
  value.as.text.data = text;
  value.as.text.size = text ? strlen(text) : 0;
  return value;
}

static inline stance_value stance_vec3(double x, double y, double z) {
  stance_value value = stance_ref(0);
  value.kind = STANCE_VEC3;
  value.as.vector[0] = x;
  value.as.vector[1] = y;
  value.as.vector[2] = z;
  return value;
}

static inline stance_value stance_vec2(double x, double y) {
  stance_value value = stance_vec3(x, y, 0);
  value.kind = STANCE_VEC2;
  return value;
}

static inline stance_value stance_list(const stance_value* items, size_t size) {
  stance_value value = stance_ref(0);
  value.kind = STANCE_LIST;
  value.as.list.items = items;
  value.as.list.size = size;
  return value;
}

/* Types
 *
 * A value's type is written "bool", "int", "float", "string", "vec2", "vec3", "ref", "ref<Guard>", the name of an enum
 * that has been added, or "list<…>" of one of those. `owner` is the name of a type that has been added. A property or a
 * function whose `owner` is null is for every machine, and gets no object. */

enum {
  STANCE_LOCAL = 1,      /* It changes only its own entity, and reads nothing that others of its machine change. */
  STANCE_DEFERRED = 2,   /* An action that can wait until the tick's phase ends. */
  STANCE_SENDS = 4,      /* An action, a setter or a task that calls stance_call_raise or stance_call_send. */
  STANCE_REPORTS = 8,    /* A task that calls stance_call_task. */
  STANCE_STORED = 16,    /* A property that only reads and writes a datum of its object, and so counts as a field. */
  STANCE_UNSIGNED = 32,  /* A field or a property that is an unsigned int. */
  STANCE_READ_ONLY = 64, /* A field. */
  STANCE_COSMETIC = 128  /* An action that changes nothing that definitions read, so `verify` sees past it. */
};

/* `arguments` are of the declared types. Give a result with stance_return. */
typedef void (*stance_callback)(stance_call* call, void* user, void* object, const stance_value* arguments);

typedef struct stance_enum_member {
  const char* name;
  int64_t value;
} stance_enum_member;

typedef struct stance_type {
  size_t struct_size;
  const char* name;
  const char* base; /* A type that has been added, and that is this struct's first member. */
  size_t size;      /* 0 if the world is never to make one. */
  size_t alignment; /* By default, that of malloc. */
  /* For the objects that the world makes, which begin as zeros. `create` may call stance_fail. */
  void (*create)(stance_call* call, void* user, void* object);
  void (*destroy)(void* user, void* object);
  /* For snapshots, over an object that has been created. Without a `destroy`, the default is to copy its bytes. */
  void (*copy)(void* user, void* to, const void* from);
  void* user;
} stance_type;

typedef struct stance_property {
  size_t struct_size;
  const char* name;
  const char* type;
  stance_callback get;
  stance_callback set; /* Null if it is read-only. */
  void* user;
  uint32_t flags;
  uint32_t width; /* The bytes in which you keep an int, a float or a vector's component. By default, 8. */
} stance_property;

typedef struct stance_function {
  size_t struct_size;
  const char* name;
  const char* parameters; /* Up to 16 types, as in "float, ref<Guard>". */
  const char* result;     /* With one it is a query, which changes nothing. Without, it is an action. */
  stance_callback call;
  void* user;
  uint64_t flags;
} stance_function;

enum { STANCE_RUNNING = 0, STANCE_SUCCESS = 1, STANCE_FAILURE = 2 };
enum { STANCE_TASK_DATA_SIZE = 64 };

/* It needs `start` or `step`. Both get the arguments, and may return one of the three ints above. */
typedef struct stance_task_type {
  size_t struct_size;
  const char* name;
  const char* parameters;
  stance_callback start;
  stance_callback step;   /* In each of the state's turns. */
  stance_callback cancel; /* If its state is left first. An attached object is null here if it may be gone. */
  void* user;
  uint64_t flags;
} stance_task_type;

STANCE_API stance_status stance_registry_create(stance_registry** registry);
/* Its worlds may outlive it. */
STANCE_API stance_status stance_registry_destroy(stance_registry* registry);

/* These are refused once a world or a manifest has been made of the registry. */
STANCE_API stance_status stance_add_enum(stance_registry* registry, const char* name, const stance_enum_member* members,
                                         size_t count);
STANCE_API stance_status stance_add_type(stance_registry* registry, const stance_type* type);
/* A bool, an int, an enum, a float, a vector or a stance_entity that the engine reaches in place. */
STANCE_API stance_status stance_add_field(stance_registry* registry, const char* owner, const char* name, size_t offset,
                                          size_t width, const char* type, uint32_t flags);
STANCE_API stance_status stance_add_property(stance_registry* registry, const char* owner,
                                             const stance_property* property);
STANCE_API stance_status stance_add_function(stance_registry* registry, const char* owner,
                                             const stance_function* function);
STANCE_API stance_status stance_add_task(stance_registry* registry, const char* owner, const stance_task_type* task);

/* The types as JSON, for `stance lint --types` and the editors. It makes one object of each type that has a size. */
STANCE_API stance_status stance_manifest(stance_registry* registry, const char** json);

/* Inside a callback */

/* One run of a task. It goes stale when that has ended. */
typedef struct stance_task {
  stance_entity entity;
  uint64_t serial;
} stance_task;

/* A value of the wrong type is a fault too, as is a query that gives none. */
STANCE_API stance_status stance_return(stance_call* call, stance_value value);
/* Like an exception in C++, once the callback returns: a fault of its entity. */
STANCE_API stance_status stance_fail(stance_call* call, const char* message);

/* The rest are for a stance_callback. */
STANCE_API stance_status stance_call_world(stance_call* call, stance_world** world);
STANCE_API stance_status stance_call_self(stance_call* call, stance_entity* entity);
STANCE_API stance_status stance_call_dt(stance_call* call, double* seconds);
STANCE_API stance_status stance_call_now(stance_call* call, double* seconds);
STANCE_API stance_status stance_call_raise(stance_call* call, const char* event, const stance_named_value* with,
                                           size_t count);
STANCE_API stance_status stance_call_send(stance_call* call, stance_entity to, const char* event,
                                          const stance_named_value* with, size_t count, double delay);
STANCE_API stance_status stance_call_task(stance_call* call, stance_task* task);
/* STANCE_TASK_DATA_SIZE bytes that this run of a task keeps. They begin as zeros. Ask for them in each call. */
STANCE_API stance_status stance_call_data(stance_call* call, void** data);

/* Worlds */

enum { STANCE_AUTOMATIC = 0, STANCE_IN_ORDER = 1, STANCE_BATCHED = 2 };

typedef struct stance_world_options {
  size_t struct_size;
  uint64_t seed;
  /* In place of the file system: it returns the file's bytes as a string, or nothing if there is no such file. */
  void (*load)(stance_call* call, void* user, const char* path);
  void* user;
  size_t max_entities;
  size_t max_messages;
  size_t max_list_items;
  uint32_t driver;
  uint32_t identity; /* Up to 65,535. Worlds that differ in it refuse each other's entities and machines. */
} stance_world_options;

/* `registry` may be null, for machines that have no `entity`. */
STANCE_API stance_status stance_world_create(stance_registry* registry, const stance_world_options* options,
                                             stance_world** world);
/* It cancels the tasks, and destroys the objects that it has made. It is refused from the world's own callbacks. */
STANCE_API stance_status stance_world_destroy(stance_world* world);

STANCE_API stance_status stance_tick(stance_world* world, double seconds);
/* A float that is the nearest to 1/n counts as exactly 1/n. */
STANCE_API stance_status stance_tick_float(stance_world* world, float seconds);
STANCE_API stance_status stance_now(stance_world* world, double* seconds);
STANCE_API stance_status stance_ticks(stance_world* world, uint64_t* ticks);
STANCE_API stance_status stance_hash(stance_world* world, uint64_t* hash);
STANCE_API stance_status stance_fault_count(stance_world* world, uint64_t* count);

/* Machines */

typedef struct stance_load_options {
  size_t struct_size;
  const stance_named_value* constants;
  size_t constant_count;
} stance_load_options;

STANCE_API stance_status stance_load(stance_world* world, const char* path, const stance_load_options* options,
                                     stance_machine* machine);
/* `path` names the text. */
STANCE_API stance_status stance_load_text(stance_world* world, const char* text, size_t size, const char* path,
                                          const stance_load_options* options, stance_machine* machine);
/* For definitions that name each other. `machines` has room for `count`. */
STANCE_API stance_status stance_load_all(stance_world* world, const char* const* paths, size_t count,
                                         const stance_load_options* options, stance_machine* machines);
/* All of them or none. */
STANCE_API stance_status stance_unload(stance_world* world, const stance_machine* machines, size_t count);
STANCE_API stance_status stance_find_machine(stance_world* world, const char* name, stance_machine* machine);
STANCE_API stance_status stance_machine_name(stance_world* world, stance_machine machine, const char** name);
STANCE_API stance_status stance_pause_machine(stance_world* world, stance_machine machine, bool paused);
/* A list of refs, in the order of their turns. */
STANCE_API stance_status stance_entities(stance_world* world, stance_machine machine, stance_value* list);

/* Entities */

typedef struct stance_entity_options {
  size_t struct_size;
  const char* name;
  const char* type; /* That of an attached object, if it only has the machine's `entity` type as a base. */
  const stance_named_value* set;
  size_t set_count;
  uint64_t waits; /* If not 0, it starts with stance_start or the next tick. */
} stance_entity_options;

/* The object stays yours. It must be of the machine's `entity` type, which C cannot check. `entity` may be null. */
STANCE_API stance_status stance_attach(stance_world* world, stance_machine machine, void* object,
                                       const stance_entity_options* options, stance_entity* entity);
/* The world makes and owns the object. `entity` may be null. */
STANCE_API stance_status stance_spawn(stance_world* world, stance_machine machine, const stance_entity_options* options,
                                      stance_entity* entity);
STANCE_API stance_status stance_start(stance_world* world);
/* An attached object has moved. */
STANCE_API stance_status stance_repoint(stance_world* world, stance_entity entity, void* object);
/* Removes it at once, and runs no `exit`: the call to make before you free its object. */
STANCE_API stance_status stance_detach(stance_world* world, stance_entity entity);
STANCE_API stance_status stance_despawn(stance_world* world, stance_entity entity);
STANCE_API stance_status stance_restart(stance_world* world, stance_entity entity, const stance_named_value* set,
                                        size_t count);
STANCE_API stance_status stance_pause(stance_world* world, stance_entity entity, bool paused);
STANCE_API stance_status stance_set_interval(stance_world* world, stance_entity entity, int32_t ticks);

/* These two give false and 0 where there is no such entity. */
STANCE_API stance_status stance_alive(stance_world* world, stance_entity entity, bool* alive);
STANCE_API stance_status stance_find(stance_world* world, const char* name, stance_entity* entity);

STANCE_API stance_status stance_finished(stance_world* world, stance_entity entity, bool* finished);
STANCE_API stance_status stance_paused(stance_world* world, stance_entity entity, bool* paused);
STANCE_API stance_status stance_name(stance_world* world, stance_entity entity, const char** name);
STANCE_API stance_status stance_machine_of(stance_world* world, stance_entity entity, stance_machine* machine);
/* Null if its machine has no `entity`. One that the world owns stays where it is until the entity is removed. */
STANCE_API stance_status stance_object(stance_world* world, stance_entity entity, void** object);

/* Vars, fields, properties and "time_scale". Computed values and constants can be read too. */
STANCE_API stance_status stance_get(stance_world* world, stance_entity entity, const char* name, stance_value* value);
STANCE_API stance_status stance_set(stance_world* world, stance_entity entity, const char* name, stance_value value);

/* States */

STANCE_API stance_status stance_in(stance_world* world, stance_entity entity, const char* state, bool* is_in);
STANCE_API stance_status stance_was(stance_world* world, stance_entity entity, const char* state, bool* was);
/* The root's active child; empty if there is none. */
STANCE_API stance_status stance_current_state(stance_world* world, stance_entity entity, const char** state);
/* A list of the active leaves' paths. */
STANCE_API stance_status stance_active_states(stance_world* world, stance_entity entity, stance_value* list);
STANCE_API stance_status stance_time_in_state(stance_world* world, stance_entity entity, const char* state,
                                              double* seconds);
STANCE_API stance_status stance_change_state(stance_world* world, stance_entity entity, const char* state);
STANCE_API stance_status stance_revert(stance_world* world, stance_entity entity);

/* Events and tasks */

enum { STANCE_TAKEN = 0, STANCE_WAITING = 1, STANCE_IGNORED = 2 };

/* A message, which arrives in a tick. */
STANCE_API stance_status stance_send(stance_world* world, stance_entity to, const char* event,
                                     const stance_named_value* with, size_t count, double delay);
/* The entity handles it before this returns. */
STANCE_API stance_status stance_dispatch(stance_world* world, stance_entity to, const char* event,
                                         const stance_named_value* with, size_t count);
/* The same, and tells what became of it. */
STANCE_API stance_status stance_offer(stance_world* world, stance_entity to, const char* event,
                                      const stance_named_value* with, size_t count, int32_t* reaction);
/* What stance_offer would give. It changes nothing. */
STANCE_API stance_status stance_preview(stance_world* world, stance_entity to, const char* event,
                                        const stance_named_value* with, size_t count, int32_t* reaction);

/* It does nothing for a task that is stale. */
STANCE_API stance_status stance_task_finish(stance_world* world, stance_task task, bool succeeded);
STANCE_API stance_status stance_task_running(stance_world* world, stance_task task, bool* running);

/* Observers */

/* The kinds of notice, and what their `text` is. */
enum {
  STANCE_ON_ENTER = 1,      /* The state's path. */
  STANCE_ON_EXIT = 2,       /* The same. */
  STANCE_ON_TRANSITION = 4, /* The path of the state in which it is written. */
  STANCE_ON_REJECTION = 8,  /* Why a transition was not taken. */
  STANCE_ON_EVENT = 16,     /* Its name. */
  STANCE_ON_LOG = 32,
  STANCE_ON_FAULT = 64,
  STANCE_ON_ADDED = 128,
  STANCE_ON_FINISHED = 256,
  STANCE_ON_REMOVED = 512,
  STANCE_ON_RELOAD = 1024, /* The report of a reload or a restore. */
  STANCE_ON_TICK = 2048,
  STANCE_AFTER_TICK = 65536 /* Not a kind: enters and exits are told after the tick, which keeps batches going. */
};

typedef struct stance_notice {
  uint32_t kind;
  uint32_t level; /* Of a log: from 0 for trace to 5 for critical. */
  stance_entity entity;
  stance_entity sender;   /* Of an event. */
  stance_machine machine; /* Of an entity that is added, finished or removed. */
  const char* text;
  size_t text_size;
  const char* file; /* These two are of a transition, a rejection or a fault. */
  uint32_t line;
} stance_notice;

typedef struct stance_observer_type {
  size_t struct_size;
  void (*notify)(void* user, const stance_notice* notice);
  void* user;
  uint32_t kinds;
  uint32_t least_level; /* Of logs. */
  stance_entity only;   /* If set, nothing but faults is heard of other entities. */
} stance_observer_type;

/* `observer` may be null. */
STANCE_API stance_status stance_observe(stance_world* world, const stance_observer_type* type,
                                        stance_observer* observer);
STANCE_API stance_status stance_unobserve(stance_world* world, stance_observer observer);

/* Reloads, saves, snapshots and recordings. A `report` says in words what was changed, and may be null. */

/* All of them or none. */
STANCE_API stance_status stance_reload(stance_world* world, const char* const* paths, size_t count,
                                       const char** report);
STANCE_API stance_status stance_reload_text(stance_world* world, const char* text, size_t size, const char* path,
                                            const char** report);
/* Call it once a frame, and it reloads files as they are saved. The report is empty unless it has. A bad edit is
 * refused once, and the last good version runs on. */
STANCE_API stance_status stance_watch(stance_world* world, const char** report);

typedef struct stance_save_options {
  size_t struct_size;
  /* For a save: it returns the string by which an attached object is found again. By default, the entity's name. */
  void (*key)(stance_call* call, void* user, stance_entity entity);
  /* For a restore: the object with that key, or null. It may set `*type`, as in stance_entity_options, to text that
   * outlasts the call. By default, the object of the entity that has this name now. */
  void* (*find)(void* user, stance_machine machine, const char* key, const char** type);
  void* user;
} stance_save_options;

STANCE_API stance_status stance_save(stance_world* world, const char* path, const stance_save_options* options);
STANCE_API stance_status stance_save_text(stance_world* world, const stance_save_options* options, const char** text);
STANCE_API stance_status stance_restore(stance_world* world, const char* path, const stance_save_options* options,
                                        const char** report);
STANCE_API stance_status stance_restore_text(stance_world* world, const char* text, size_t size,
                                             const stance_save_options* options, const char** report);

STANCE_API stance_status stance_snapshot_create(stance_snapshot** snapshot);
/* It may outlive its world. It destroys its copies of the world's objects. */
STANCE_API stance_status stance_snapshot_destroy(stance_snapshot* snapshot);
STANCE_API stance_status stance_capture(stance_world* world, stance_snapshot* snapshot);
/* An attached object that the snapshot names must still be there. */
STANCE_API stance_status stance_rewind(stance_world* world, stance_snapshot* snapshot);

/* Writes a file for `stance replay`, until the recording is finished or the world destroyed. */
STANCE_API stance_status stance_record(stance_world* world, const char* path);
STANCE_API stance_status stance_record_finish(stance_world* world);

/* The inspector. A library that was built without it refuses to open it, as "no-inspector". */

/* On 127.0.0.1, and with 0 on any free port. The address holds a secret: whoever has it can change the world. */
STANCE_API stance_status stance_inspector_open(stance_world* world, uint16_t port, const char** url);
/* Call it once a frame. It answers the page, and calls `step` for each tick that the game is to take. */
STANCE_API stance_status stance_inspector_frame(stance_world* world, void (*step)(void* user), void* user);
STANCE_API stance_status stance_inspector_close(stance_world* world);

#ifdef __cplusplus
}
#endif

#endif
