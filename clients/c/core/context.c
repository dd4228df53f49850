#include "clients/c/core/context.h"

#include <stdlib.h>

#include "clients/c/core/protocol_error.h"

// The server allows a player 100 requests a second, and 400 at once. Background requests take half.
static const double background_per_second = 50, background_burst = 200, background_pause = 1;

void context_deinit(ClientContext *context) {
  settings_free(&context->settings);
  event_queue_free(&context->events);
  requests_free(&context->requests);
  lane_endpoint_deinit(&context->lane);
  asset_store_free(&context->assets);
  array_free(&context->identity.owned);
  free(context->identity.token);
  free(context->identity.ticket);
  free(context->identity.player);
  free(context->identity.world_name);
}

void context_report_error(ClientContext *context, const Status *error) {
  event_queue_report(&context->events, (JounceEvent){.kind = JOUNCE_EVENT_ERROR}, error);
}

bool context_may_send_background(ClientContext *context) {
  return context->now >= context->background_resume_at &&
         token_bucket_take_one(&context->background_budget, background_per_second, background_burst,
                               (uint64_t)(context->now * NS_PER_SECOND));
}

void context_fail_background(ClientContext *context, const Reply *reply) {
  // The thing requested may well have been removed meanwhile.
  if (reply->refusal.code == STATUS_NOT_FOUND) {
    context->background_resume_at = context->now + 1 / background_per_second;
    return;
  }
  context->background_resume_at = context->now + background_pause;
  if (reply->refusal.code != STATUS_TOO_FAST) {
    context_report_error(context, &reply->refusal);
  }
}

bool context_want_asset(ClientContext *context, const char *id, StoredAsset **complete,
                        Status *status) {
  *complete = NULL;
  if ((context->settings.flags & JOUNCE_NO_ASSETS) != 0) {
    return true;
  }
  StoredAsset *asset = asset_store_want(&context->assets, id, context->now);
  *complete = asset != NULL && asset->stage == ASSET_COMPLETE ? asset : NULL;
  return asset != NULL || protocol_error(status, "an asset's id is not a hash");
}
