/* An event between two queues costs as much as a small launch. So a task goes behind what it
 * depends on, or else in the first queue that will not hold it up, and only a long task holds
 * others up. A program of small launches thus uses one queue, and records no event at all. */
#include "rt/queues/tasks.h"

#include "rt/session/session.h"

struct schedule {
    struct mc_event busy_until[MC_KERNEL_QUEUES]; /* The end of each queue's last long task. */
    int next_in_turn;
};

static struct schedule schedules[MC_MAX_DEVICES];

/* An atomic on a char or a short works on the whole word around it. */
static struct mc_span words_of(struct mc_span span)
{
    return (struct mc_span){span.low & -(long)sizeof(int),
                            (span.high + (long)sizeof(int) - 1) & -(long)sizeof(int)};
}

static void add_need(struct mc_event *need, const struct mc_past_use *past, struct mc_span span)
{
    if (past->serial > need->serial && mc_meet(past->span, span))
        need->serial = past->serial;
}

/* The event in each queue that the task must follow. */
static void find_needs(const struct mc_task *task, struct mc_event needs[MC_QUEUES])
{
    for (int queue = 0; queue < MC_QUEUES; queue++)
        needs[queue] = (struct mc_event){queue, 0};
    for (const struct mc_task_use *use = task->uses; use < task->uses + task->use_count; use++)
        for (unsigned rest = use->of->queues; rest; rest &= rest - 1) {
            int queue = __builtin_ctz(rest);
            struct mc_span span =
                task->device->limits.owns_whole_buffers ? MC_EVERYWHERE : use->span;
            add_need(&needs[queue], &use->of->writes[queue], span);
            if (use->writes)
                add_need(&needs[queue], &use->of->reads[queue], span);
        }
}

/* A kernel queue that holds no long task but those that must be waited for anyway, or -1. */
static int find_free_queue(struct mc_device *device, const struct mc_event needs[MC_QUEUES])
{
    const struct mc_event *busy_until = schedules[mc_device_number(device)].busy_until;
    for (int queue = 0; queue < MC_KERNEL_QUEUES; queue++)
        if (needs[queue].serial >= busy_until[queue].serial &&
            !mc_is_known_past(device, needs[queue]))
            return queue;
    for (int queue = 0; queue < MC_KERNEL_QUEUES; queue++)
        if (mc_has_happened(device, busy_until[queue]))
            return queue;
    return -1;
}

static int choose_queue(const struct mc_task *task, const struct mc_event needs[MC_QUEUES])
{
    bool is_copy = task->kind != MC_TASK_COMPUTE;
    int queue = is_copy && task->is_long ? -1 : find_free_queue(task->device, needs);
    if (queue >= 0)
        return queue;
    if (is_copy)
        return task->kind == MC_TASK_UPLOAD ? MC_UPLOAD_QUEUE : MC_DOWNLOAD_QUEUE;
    int *next = &schedules[mc_device_number(task->device)].next_in_turn;
    queue = *next;
    *next = (queue + 1) % MC_KERNEL_QUEUES;
    return queue;
}

int mc_begin_task(struct mc_task *task)
{
    struct mc_event needs[MC_QUEUES];
    find_needs(task, needs);
    task->queue = choose_queue(task, needs);
    if (task->is_long)
        mc_fix_lazy_marks(task->device, task->queue);
    for (int queue = 0; queue < MC_QUEUES; queue++)
        if (needs[queue].serial && queue != task->queue)
            mc_follow_event(task->device, task->queue, needs[queue]);
    return task->queue;
}

void mc_end_task(const struct mc_task *task)
{
    struct mc_device *device = task->device;
    struct mc_event end = (task->is_long ? mc_mark_queue : mc_mark_lazily)(device, task->queue);
    if (task->is_long && task->queue < MC_KERNEL_QUEUES)
        schedules[mc_device_number(device)].busy_until[task->queue] = end;
    for (const struct mc_task_use *use = task->uses; use < task->uses + task->use_count; use++) {
        struct mc_past_use *past = &(use->writes ? use->of->writes : use->of->reads)[task->queue];
        if (mc_is_known_past(device, (struct mc_event){task->queue, past->serial}))
            past->span = (struct mc_span){0};
        past->span = mc_hull(past->span, words_of(use->span));
        past->serial = end.serial;
        use->of->queues |= 1U << task->queue;
    }
}
