/* Measures the work that a part does in one trip, so that the parts of one loop can be compared. */
#ifndef PA_ORIGIN_WORK_H
#define PA_ORIGIN_WORK_H

#include "origin/keys.h"
#include "origin/survey.h"

/* Whether an instruction accesses memory that may differ from one iteration to the next. */
gboolean work_moves_data(const Survey *survey, guint insn);

/* Whether a block tries an atomic exchange. */
gboolean work_exchanges(const Survey *survey, guint block);

/* Whether it only moves, widens or clears a value. */
gboolean work_is_copy(const X86Insn *is);

/* Whether an instruction does something that the source asks for: it is no copy between registers, spill,
 * jump or step of the loop. */
gboolean work_is_real(const Survey *survey, guint insn);

/* The width of an instruction that computes with a vector or moves one through memory; else 0. */
guint work_vector_bits(const Survey *survey, guint insn);

/* Whether an instruction multiplies or divides in a vector register, and whether it rearranges one. */
gboolean work_multiplies(const X86Insn *is);
gboolean work_shuffles(const X86Insn *is);

/* Whether a mask may keep an instruction from some of its elements. */
gboolean work_is_masked(const X86Insn *is);

/* The elements that an instruction works on; 0 if it does not tell. */
guint work_lanes(const Survey *survey, guint insn);

/* Stores and calls are never done ahead of their iteration. */
static inline gboolean work_is_effect(Anchor anchor)
{
    return anchor == ANCHOR_CALL || anchor == ANCHOR_STORE;
}

/* The kind of anchor that an instruction could be for the iterations of `instance`. */
Anchor work_anchor(const Survey *survey, guint insn, const Instance *instance);

/* The same for an instruction of an object loop, which must run in each trip. */
Anchor work_loop_anchor(const Survey *survey, guint insn, const Part *part);

/* A key that is equal for the instructions at one position of one inlined copy. Only equality has meaning. */
guint64 work_key(const Survey *survey, guint insn);

/* The same, for those on one line. */
guint64 work_line_key(const Survey *survey, guint insn);

/* The same, for those at one position with one mnemonic. */
guint64 work_signature(const Survey *survey, guint insn);

/* Whether the copies of a loop's body in a part may be fewer than its iterations. Whole-number arithmetic
 * folds across copies; floating point does not, nor do the stores and calls that `by_effects` says were
 * counted. */
gboolean work_can_fold(const Survey *survey, const Part *part, const Instance *instance, gboolean by_effects);

/* How many times `part` goes into `whole`; 0 unless that is a small whole number. */
guint work_ratio(guint64 whole, guint64 part);

/* Sets the work and the vector width of an object loop. The parts inside it must be measured. */
void work_measure_loop(const Survey *survey, Part *part);

/* The same for a block whose anchor and places are set. */
void work_measure_block(const Survey *survey, Part *part);

#endif
