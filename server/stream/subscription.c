#include "stream/subscription.h"

// A message is started only with this much room for bodies.
enum { LEAST_ROOM = 96, LEAST_BUCKET = 600, HEADER_BYTES = 40, HANDLE_BYTES = 4 };
// However a view is striped, all of it is surveyed this often.
enum { SWEEPS_PER_SECOND = 3, MOST_STRIPES = 16 };
// Unused budget is kept for this many snapshots, so a pause buys no burst.
static const double kept_periods = 1.5;
// Aiming low spares most messages a second draft, and what is left stays in the budget.
static const float aim = 0.87f;
static const float arrival_bytes = 20;

void desk_free(Desk *desk) {
  survey_free(&desk->survey);
  draft_free(&desk->draft);
}

void subscription_free(Subscription *subscription) { ledger_free(&subscription->ledger); }

void subscription_set(Subscription *subscription, const StreamSettings *settings) {
  if (subscription->settings.number != settings->number) {
    subscription_free(subscription);
    *subscription = (Subscription){.ledger.is_lossless = settings->is_lossless,
                                   .budget = subscription->budget,
                                   .bytes_each = arrival_bytes};
  }
  if (subscription->settings.rate != settings->rate) {
    subscription->due_at = 0;
  }
  subscription->settings = *settings;
  subscription->version = 0;
  Interest *interest = &subscription->interest;
  interest->scale = settings->scale;
  interest->is_budgeted = settings->bits_per_second > 0;
  interest->has_center = settings->has_point;
  interest->center = settings->point;
}

// A paused world is silent, once the client is known to have all of it.
static bool has_news(const Subscription *subscription, const Section *section) {
  const Ledger *ledger = &subscription->ledger;
  return section->version != subscription->version || subscription->owes || ledger->has_losses ||
         (!ledger->is_lossless && ledger->acked < subscription->news_sequence);
}

const Section *subscription_meet(Subscription *subscription, const Frame *frame, bool by_datagram) {
  const StreamSettings *settings = &subscription->settings;
  if (settings->place >= frame->section_count ||
      frame->sections[settings->place].world != settings->world) {
    return NULL;
  }
  const Section *section = &frame->sections[settings->place];
  subscription->tick = section->tick;
  subscription->tick_due_ns = frame->due_ns;
  subscription->paused = section->paused;
  bool is_due = section->paused ? has_news(subscription, section)
                                : section->tick * settings->rate >= subscription->due_at;
  bool has_room =
      by_datagram || subscription->window[subscription->window_at] <= subscription->ledger.acked;
  return is_due && has_room ? section : NULL;
}

// A view whose body has gone stays where it was.
static void aim_freely(const StreamSettings *settings, const Vantage *vantage, const Pose *followed,
                       Interest *interest) {
  bool is_hidden =
      followed != NULL && vantage != NULL && fog_hides(&vantage->fog, pose_id(followed));
  if (settings->has_point || (followed != NULL && !is_hidden)) {
    interest->has_center = true;
    interest->center = settings->has_point ? settings->point : followed->bearing.position;
  }
  float range = vantage != NULL ? vantage->range : settings->range;
  float blind_range = vantage != NULL ? vantage->blind_range : settings->blind_range;
  interest->range = interest->has_center ? range : blind_range;
  interest->favourites[0] = settings->follow;
}

static void aim_view(Subscription *subscription, const Section *section, const Outlet *outlet) {
  const StreamSettings *settings = &subscription->settings;
  Interest *interest = &subscription->interest;
  uint64_t own = outlet->own != NULL ? outlet->own->body : 0;
  const Vantage *vantage = outlet->vantage;
  if (vantage != NULL && !vantage->is_free) {
    interest->has_center = true;
    interest->center = vantage->center;
    interest->range = vantage->range;
    interest->favourites[0] = vantage->follow;
  } else {
    aim_freely(settings, vantage,
               section_find(section, settings->follow != 0 ? settings->follow : own), interest);
  }
  interest->fog = vantage != NULL ? vantage->fog : (Fog){0};
  interest->seen_looks = outlet->seen_looks;
  interest->favourites[1] = own;
  bool is_striped = interest->is_budgeted && interest->has_center && !section->paused;
  interest->most_stripes =
      is_striped ? (uint32_t)min_int((int32_t)settings->rate / SWEEPS_PER_SECOND, MOST_STRIPES) : 1;
}

// What a survey found that has yet to go into a message.
typedef struct Backlog {
  const uint32_t *departures;
  uint32_t departure_count;
  uint64_t *ranks;
  uint32_t rank_count;
} Backlog;

// Drafts as much of the backlog as fits, takes that off it, and returns the message's size.
static size_t fill(Subscription *subscription, const Section *section, Backlog *backlog,
                   size_t room, const Pb(ServerMessage) * message, Desk *desk) {
  Draft *draft = &desk->draft;
  const Change *changes = (const Change *)desk->survey.changes.data;
  const Interest *interest = &subscription->interest;
  size_t fixed = jounce__v1__server_message__get_packed_size(message);
  uint32_t departures = (uint32_t)((room - fixed) / 2 / HANDLE_BYTES);
  departures = departures < backlog->departure_count ? departures : backlog->departure_count;
  draft_set_departures(draft, &subscription->ledger, backlog->departures, departures);
  backlog->departures += departures;
  backlog->departure_count -= departures;
  fixed = jounce__v1__server_message__get_packed_size(message);

  size_t size = 0;
  uint32_t count = 0;
  for (uint32_t most = backlog->rank_count;; most = count - 1) {
    count = (uint32_t)fminf(fmaxf(aim * (float)(room - fixed) / subscription->bytes_each, 1),
                            (float)most);
    if (interest->is_budgeted) {
      ranks_select(backlog->ranks, backlog->rank_count, count);
    }
    draft_set_bodies(draft, interest, section, &subscription->ledger, changes, backlog->ranks,
                     count);
    size = jounce__v1__server_message__get_packed_size(message);
    if (count > 0 && (size > room || count < backlog->rank_count)) {
      float each = (float)(size - fixed) / (float)count;
      subscription->bytes_each = size > room ? each : (each + subscription->bytes_each) / 2;
    }
    if (size <= room) {
      break;
    }
  }
  backlog->ranks += count;
  backlog->rank_count -= count;
  return size;
}

static double spendable(Subscription *subscription, uint64_t now_ns) {
  const StreamSettings *settings = &subscription->settings;
  double per_second = settings->bits_per_second / 8.0;
  double size = fmax(kept_periods * per_second / settings->rate, LEAST_BUCKET);
  return per_second > 0 ? bucket_fill(&subscription->budget, per_second, size, now_ns) : INFINITY;
}

// Sends one message. Returns whether the snapshot goes on.
static bool send_message(Subscription *subscription, const Section *section, const Outlet *outlet,
                         Backlog *backlog, bool is_first, uint64_t now_ns, Desk *desk) {
  Pb(Snapshot) *snapshot = &desk->draft.snapshot;
  *snapshot = (Pb(Snapshot))PB(SNAPSHOT__INIT);
  snapshot->subscription = subscription->settings.number;
  snapshot->sequence = subscription->ledger.sequence + 1;
  snapshot->tick = section->tick;
  snapshot->more = true;
  snapshot->own = is_first ? outlet->own : NULL;
  snapshot->body_count = section->body_count;
  snapshot->scene_version =
      section->scene_version + (outlet->vantage != NULL ? outlet->vantage->scene_offset : 0);
  SERVER_MESSAGE(message, SNAPSHOT, snapshot, snapshot);
  double credit = spendable(subscription, now_ns) - ENVELOPE_BYTES;
  double most = outlet->by_datagram ? DATAGRAM_MESSAGE_BYTES : STREAM_MESSAGE_BYTES;
  size_t size = fill(subscription, section, backlog, (size_t)fmin(credit, most), &message, desk);

  // A message has fixed costs, so the next is begun only if it can be half a datagram.
  subscription->owes = backlog->rank_count + backlog->departure_count > 0;
  snapshot->more = subscription->owes && credit - (double)size >= DATAGRAM_MESSAGE_BYTES / 2.0;
  size = jounce__v1__server_message__get_packed_size(&message);
  subscription->budget.spent += isinf(credit) ? 0 : (double)size + ENVELOPE_BYTES;
  draft_commit(&desk->draft, &subscription->ledger, now_ns);
  outlet->send(outlet->user, &message, size);
  return snapshot->more;
}

bool subscription_send(Subscription *subscription, const Section *section, const Grid *grid,
                       const Outlet *outlet, uint64_t now_ns, Desk *desk) {
  size_t own = outlet->own != NULL ? jounce__v1__own_state__get_packed_size(outlet->own) : 0;
  if (spendable(subscription, now_ns) < (double)own + ENVELOPE_BYTES + HEADER_BYTES + LEAST_ROOM) {
    return false;
  }
  Ledger *ledger = &subscription->ledger;
  Survey *survey = &desk->survey;
  aim_view(subscription, section, outlet);
  ledger->has_losses = false;
  interest_survey(&subscription->interest, section, grid, ledger, survey);
  bytes_extend(&survey->departures, 0);
  Backlog backlog = {(const uint32_t *)survey->departures.data,
                     (uint32_t)(survey->departures.size / sizeof(uint32_t)),
                     (uint64_t *)survey->ranks.data,
                     (uint32_t)(survey->ranks.size / sizeof(uint64_t))};
  uint32_t changed = backlog.rank_count;
  bool is_news =
      section->version != subscription->version || backlog.rank_count + backlog.departure_count > 0;
  for (bool is_first = true;
       send_message(subscription, section, outlet, &backlog, is_first, now_ns, desk);) {
    is_first = false;
  }
  subscription->interest.bodies_sent = changed - backlog.rank_count;
  // A world that is paused next may still need the stripes that were left out.
  subscription->owes = subscription->owes || subscription->interest.has_waiting || !section->paused;
  subscription->version = section->version;
  subscription->news_sequence = is_news ? ledger->sequence : subscription->news_sequence;
  if (!outlet->by_datagram) {
    subscription->window[subscription->window_at] = ledger->sequence;
    subscription->window_at = (subscription->window_at + 1) % STREAM_WINDOW;
  }
  // Each keeps the phase that it began with, which spreads the clients over the ticks.
  uint64_t period = subscription->settings.scale.tick_rate;
  uint64_t now = section->tick * subscription->settings.rate;
  uint64_t behind = subscription->due_at != 0 && now > subscription->due_at
                        ? (now - subscription->due_at) % period
                        : 0;
  subscription->due_at = now + period - behind;
  return true;
}
