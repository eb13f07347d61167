#include "origin/fixed.h"

/* With no object loop of its parent around it, the one that has its name may be the parent's. */
static gboolean has_frame(const Group *group)
{
    const Instance *parent = group->instance->parent;
    const Part *host = ((Part *)group->members->pdata[0])->parent;
    return !parent || (host && host->instance == parent);
}

/* A call in the body may not return, and the report takes an unknown factor for a power of two. */
static gboolean runs_to_its_end(const Part *body)
{
    const guint64 powers_of_two = 1 << 2 | 1 << 4 | 1 << 8 | 1 << 16;
    if (!survey_is_loop(body))
        return body->region.part.kind == PA_PART_CALL;
    return !body->wraps && (!body->tangled || body->region.part.factor == 1) &&
           body->work.anchor != ANCHOR_CALL &&
           (body->region.part.factor || !(body->instance->source->said.unrolled & ~powers_of_two));
}

/* Whether each entry of the source loop goes into exactly one of the bodies, unless into a fallback. */
static gboolean has_separate_bodies(const Group *group, const Reach *reach)
{
    Part **members = (Part **)group->members->pdata;
    for (guint i = 0; i < group->members->len; i++) {
        if (members[i]->region.part.role != PA_ROLE_BODY)
            continue;
        if (!runs_to_its_end(members[i]))
            return FALSE;
        for (guint k = 0; k < i; k++)
            if (members[k]->region.part.role == PA_ROLE_BODY && reach_leads(reach, k, i))
                return FALSE;
    }
    return TRUE;
}

void fixed_find(Group *group, const Reach *reach)
{
    const Source *source = group->instance->source;
    const Said *said = &source->said;
    /* For a plain loop the count is only a check on its trips. */
    gboolean plain = TRUE;
    for (guint i = 0; i < group->members->len; i++) {
        const PaPart *part = &((Part *)group->members->pdata[i])->region.part;
        plain &= part->factor == 1 && part->role != PA_ROLE_PEEL;
    }
    if (!(said->vectorized || said->unrolled || said->replaced || plain) || said->interchanged ||
        said->tiled || said->split || said->jammed || source->directed || group->uncertain ||
        !has_frame(group) || !has_separate_bodies(group, reach))
        return;
    for (guint i = 0; i < group->members->len; i++) {
        Part *part = group->members->pdata[i];
        guint64 fixed = (guint64)source->written.count * (part->parent ? part->parent->multiple : 1);
        part->region.part.fixed = fixed <= G_MAXUINT ? (guint)fixed : 0;
    }
}
