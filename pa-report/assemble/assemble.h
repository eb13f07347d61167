/* Makes the model from a profile. Reads nothing else, so an archive gives the same report again. */
#ifndef PA_ASSEMBLE_ASSEMBLE_H
#define PA_ASSEMBLE_ASSEMBLE_H

#include "input/profile.h"
#include "model/model.h"

/* The profile is settled and has one table. Without processes it gives the model of `inspect`. The model does
 * not refer to the profile. Fails only on a bad table. */
Model *assemble_model(const Profile *profile, GError **error);

#endif
