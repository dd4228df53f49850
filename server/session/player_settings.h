// Reads a player's settings from a request or a checkpoint.
#ifndef JOUNCE_SERVER_SESSION_PLAYER_SETTINGS_H
#define JOUNCE_SERVER_SESSION_PLAYER_SETTINGS_H

#include "common/wire/schema.h"
#include "server/session/roster.h"

// Works out the player's settings after the request, without storing them. It does not check that
// the body which the view follows exists.
bool read_player_settings(const Roster *roster, const Pb(ConfigurePlayer) * request,
                          PlayerSettings *settings, Status *status);

#endif
