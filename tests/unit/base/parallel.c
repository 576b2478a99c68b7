#include "base/parallel.h"
#include "base/interrupt.h"
#include "tests/unit/unit.h"

enum { TASKS = 500 };

typedef struct {
    size_t order[TASKS], count;
    size_t failing;
} Log;

static Error *take_turn(void *context, const Task *task) {
    Log *log = context;
    task_wait_turn(task);
    if (task_abandoned(task)) return NULL;
    log->order[log->count++] = task->index;
    return task->index >= log->failing ? error_new(ERROR_DATA, "task %zu", task->index) : NULL;
}

static void turns_come_in_task_order(void **state) {
    (void)state;
    Log log = {.failing = TASKS};
    assert_null(parallel_for(7, TASKS, take_turn, &log));
    assert_int_equal(log.count, TASKS);
    for (size_t i = 0; i < TASKS; i++) assert_int_equal(log.order[i], i);
}

static void the_first_failure_stops_the_rest(void **state) {
    (void)state;
    Log log = {.failing = 100};
    Error *error = parallel_for(7, TASKS, take_turn, &log);
    assert_string_equal(error->message, "task 100");
    assert_int_equal(log.count, 101);
    error_free(error);
}

/* Undoing a cancelled statement lists folders, which is done in parallel. */
static void an_interrupt_is_left_to_the_tasks(void **state) {
    (void)state;
    Log log = {.failing = TASKS};
    interrupt_raise();
    Error *error = parallel_for(3, TASKS, take_turn, &log);
    interrupt_clear();
    assert_null(error);
    assert_int_equal(log.count, TASKS);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        UNIT_TEST(turns_come_in_task_order),
        UNIT_TEST(the_first_failure_stops_the_rest),
        UNIT_TEST(an_interrupt_is_left_to_the_tasks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
