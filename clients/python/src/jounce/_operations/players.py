"""A world's players: who they are, what they see and where they spawn."""

from collections.abc import Iterable, Mapping
from typing import Any

from jounce._errors import invalid_argument
from jounce._operations.calls import Numbers, Operation, call
from jounce._operations.handles import Ids, WorldMixin
from jounce._types.values import Player

Names = Iterable[str] | str | None


def _list_names(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else [*(names or ())]


class PlayersMixin(WorldMixin):
    def _players(self) -> Operation[list[Player]]:
        """Lists the players with a seat in the world, connected or within their grace period."""
        reply = yield from call("list_players", world=self.id)
        return [Player(p.name, p.connected, tuple(p.bodies), p.team) for p in reply.players.players]

    def _kick(self, player: str, reason: str = "") -> Operation[None]:
        """Ends a player's seat at once. Its client raises Disconnected, with the code KICKED."""
        yield from call("kick", world=self.id, player=player, reason=reason)

    def _configure_player(
        self,
        player: str | None = None,
        *,
        team: str | None = None,
        view: Mapping[str, Any] | None = None,
        spawn_point: Numbers | None = None,
        clear: bool = False,
    ) -> Operation[None]:
        """Changes the given settings of a player, who need not have joined yet.

        With no `player`, it sets the defaults for players who lack a setting. `view` may have
        `follow` or `point`, and `range`. An empty `view` follows what the player owns again.
        `clear` drops the earlier settings first.
        """
        if view is not None and view.get("follow") is not None:
            if view.get("point") is not None:
                raise invalid_argument("view.point", "it cannot go together with `follow`")
            view = {**view, "follow": self._id_of(view["follow"], "view.follow")}
        yield from call(
            "configure_player",
            world=self.id,
            player=player,
            clear=clear,
            team=team,
            view=view,
            spawn_point=spawn_point,
        )

    def _hide(self, bodies: Ids, *, players: Names = None, teams: Names = None) -> Operation[None]:
        """Hides bodies from `players` and `teams`, or else from all. Owners still see them."""
        yield from self._set_fog(bodies, players, teams, hidden=True)

    def _show(self, bodies: Ids, *, players: Names = None, teams: Names = None) -> Operation[None]:
        """Reverses `hide`. A player's rule wins over its team's, and both over the one for all."""
        yield from self._set_fog(bodies, players, teams, hidden=False)

    def _set_fog(self, bodies: Ids, players: Names, teams: Names, hidden: bool) -> Operation[None]:
        ids = self._ids_of(bodies, "bodies").tolist()
        audience = {"players": _list_names(players), "teams": _list_names(teams)}
        # The server takes two empty lists to mean everyone.
        if any(audience.values()) or (players is None and teams is None):
            yield from call("hide_bodies", world=self.id, bodies=ids, hidden=hidden, **audience)
