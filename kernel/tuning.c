#include "kernel/tuning.h"

#include "analysis/nest.h"
#include "kernel/passes/build.h"
#include "kernel/plan/describe.h"
#include "support/random.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct tuner {
    struct arena *arena;
    struct compiled_loop *compiled;
    struct space space;
    VEC(const struct setting *) built; /* The setting of each of the loop's kernels so far. */
};

/* The index of the setting's kernel, which is added if it is new; -1 if the loop has no such
 * kernel, or the sample, which may be null, could not run it. */
static int kernel_for(struct tuner *tuner, const struct setting *setting,
                      const struct sample *sample)
{
    struct compiled_loop *compiled = tuner->compiled;
    for (int at = 0; at < tuner->built.count; at++)
        if (same_setting(tuner->built.items[at], setting))
            return at;
    struct plan plan;
    if (!plan_setting(&tuner->space, setting, &plan))
        return -1;
    const int index = compiled->kernels.count;
    const char *name = arena_format(tuner->arena, "%s_tuned", compiled->loop->name);
    struct kernel *kernel =
        build_kernel(&plan, index ? arena_format(tuner->arena, "%s_%d", name, index + 1) : name);
    if (kernel->suits && !sampled(sample, plan.form, kernel->suits, true))
        return -1;
    kernel->summary = summarise_plan(&plan);
    kernel->is_on_trial = sample;
    if (!sample)
        describe_kernel(&plan, kernel);
    VEC_PUSH(tuner->arena, compiled->kernels, kernel);
    VEC_PUSH(tuner->arena, tuner->built, setting);
    return index;
}

static void add_candidates(struct tuner *tuner, struct trial_site *site)
{
    const setting_list settings = list_settings(&tuner->space, &site->sample);
    VEC_EACH (each, settings) {
        const int kernel = kernel_for(tuner, &each->setting, &site->sample);
        if (kernel >= 0)
            VEC_PUSH(tuner->arena, site->candidates,
                     (struct candidate){each->setting, each->estimate, kernel});
    }
}

static void add_choice(struct tuner *tuner, struct diag *diag, const struct tuned_choice *choice,
                       const char *path)
{
    struct compiled_loop *compiled = tuner->compiled;
    const struct occasion *occasion = &choice->occasion;
    const char *how =
        choice->setting ? describe_setting(tuner->arena, choice->setting) : "the default plan";
    VEC_PUSH(
        tuner->arena, compiled->remarks,
        arena_format(tuner->arena, "tuned for %" PRId64 " to %" PRId64 " iterations on %s (%s): %s",
                     occasion->fewest, occasion->most, occasion->model, occasion->backend, how));
    const int kernel = choice->setting ? kernel_for(tuner, choice->setting, NULL) : -1;
    if (choice->setting && kernel < 0) {
        compiled->remarks.count--;
        diag_warning(diag, compiled->loop->loc,
                     "this loop gets the default plan: with these options it cannot be run as '%s' "
                     "says (%s)",
                     path, how);
    }
    VEC_PUSH(tuner->arena, compiled->tunings,
             (struct kernel_tuning){occasion->backend, occasion->model, occasion->fewest,
                                    occasion->most, kernel});
}

/* Each method is as likely as any other, though some have far more settings. */
static void add_random_choice(struct tuner *tuner, uint64_t random)
{
    const setting_list settings = list_settings(&tuner->space, NULL);
    double luck[METHODS], best = -1;
    const struct setting *chosen = NULL;
    for (int method = 0; method < METHODS; method++)
        luck[method] = floor(next_random(&random) * INT32_MAX);
    VEC_EACH (each, settings) {
        const double score = luck[each->setting.method] + next_random(&random);
        chosen = score > best ? &each->setting : chosen;
        best = fmax(score, best);
    }
    if (!chosen)
        return;
    VEC_PUSH(tuner->arena, tuner->compiled->remarks,
             arena_format(tuner->arena, "random plan: %s", describe_setting(tuner->arena, chosen)));
    VEC_PUSH(tuner->arena, tuner->compiled->tunings,
             (struct kernel_tuning){.most = INT64_MAX, .kernel = kernel_for(tuner, chosen, NULL)});
}

void add_tuned_kernels(struct unit *unit, struct compiled_loop *compiled, const struct form *plain,
                       const struct kernel_options *options)
{
    const struct tuning *tuning = options->tuning;
    const struct loop_identity identity = identify_loop(unit, compiled->nest);
    struct kernel_options *own = arena_copy(unit->arena, options, sizeof *options);
    own->stage_always |= tuning->is_random; /* It is to run, whether it pays or not. */
    struct tuner tuner = {unit->arena, compiled, find_space(plain, own), {0}};
    if (tuning->is_random)
        add_random_choice(&tuner, tuning->seed ^ strtoull(identity.key, NULL, 16));
    VEC_EACH (choice, tuning->choices)
        if (!strcmp(choice->loop.key, identity.key))
            add_choice(&tuner, unit->diag, choice, tuning->path);
    if (!tuning->probe)
        return;
    VEC_EACH (site, tuning->probe->sites)
        if ((*site)->loop == tuning->probe->loops.count)
            add_candidates(&tuner, *site);
    VEC_PUSH(unit->arena, tuning->probe->loops, (struct probed_loop){identity, compiled});
    compiled->probe_number = tuning->probe->loops.count;
}

/* ---- Loops that have changed */

static bool is_in_same_place(const struct loop_identity *a, const struct loop_identity *b)
{
    return a->ordinal == b->ordinal && !strcmp(a->function, b->function);
}

void warn_of_changed_loops(struct unit *unit, compiled_loop_list loops, const struct tuning *tuning)
{
    struct loop_identity *identities = NEW_ARRAY(unit->arena, struct loop_identity, loops.count);
    for (int at = 0; at < loops.count; at++)
        identities[at] = identify_loop(unit, loops.items[at]->nest);
    struct table warned = {0};
    VEC_EACH (choice, tuning->choices) {
        const struct loop_identity *old = &choice->loop;
        const struct compiled_loop *successor = NULL;
        bool is_current = table_get_text(&warned, old->key, strlen(old->key));
        for (int at = 0; at < loops.count; at++) {
            is_current |= !strcmp(identities[at].key, old->key);
            successor = is_in_same_place(&identities[at], old) ? loops.items[at] : successor;
        }
        /* A successor that has been tuned in its turn needs no warning. */
        if (is_current || (successor && (successor->tunings.count || !successor->kernels.count)))
            continue;
        table_put_text(unit->arena, &warned, old->key, strlen(old->key), old);
        if (successor)
            diag_warning(unit->diag, successor->loop->loc,
                         "this loop has changed since '%s' was made, so it gets the default plan; "
                         "'mesicc tune' tunes it again",
                         tuning->path);
        else if (!strcmp(path_name(old->file), path_name(unit->tokens.main->name)))
            diag_warning(
                unit->diag, (struct loc){0},
                "the loop that '%s' tuned at %s:%d has changed or is gone, so its entry is "
                "not used",
                tuning->path, old->file, old->line);
    }
}
