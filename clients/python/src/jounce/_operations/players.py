"""A world's players: who they are, what they see and where they spawn."""

from collections.abc import Iterable, Mapping
from typing import Any

from jounce._errors import refusal
from jounce._operations.asking import Numbers, Operation, ask
from jounce._operations.handles import Ids, WorldPart
from jounce._values import Player

Names = Iterable[str] | str | None


def _list_names(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else [*(names or ())]


class PlayersPart(WorldPart):
    def _players(self) -> Operation[list[Player]]:
        """Those who have a seat in the world, connected or within their grace period."""
        reply = yield from ask("list_players", world=self.id)
        return [Player(p.name, p.connected, tuple(p.bodies), p.team) for p in reply.players.players]

    def _kick(self, player: str, reason: str = "") -> Operation[None]:
        """Ends a player's seat at once. Its client raises Disconnected, with the code KICKED."""
        yield from ask("kick", world=self.id, player=player, reason=reason)

    def _configure_player(
        self,
        player: str | None = None,
        *,
        team: str | None = None,
        view: Mapping[str, Any] | None = None,
        spawn_point: Numbers | None = None,
        clear: bool = False,
    ) -> Operation[None]:
        """Sets what is given for a player, joined or not, or with no name for all who lack it.

        `view` may have `follow` or `point`, and `range`. An empty one follows what the player owns
        again. `clear` drops the earlier settings first.
        """
        if view is not None and view.get("follow") is not None:
            if view.get("point") is not None:
                raise refusal("view.point", "it cannot go together with `follow`")
            view = {**view, "follow": self._id_of(view["follow"], "view.follow")}
        yield from ask(
            "configure_player",
            world=self.id,
            player=player,
            clear=clear,
            team=team,
            view=view,
            spawn_point=spawn_point,
        )

    def _hide(self, bodies: Ids, *, players: Names = None, teams: Names = None) -> Operation[None]:
        """Hides bodies from players and teams, or with neither from all. Owners still see them."""
        yield from self._set_fog(bodies, players, teams, hidden=True)

    def _show(self, bodies: Ids, *, players: Names = None, teams: Names = None) -> Operation[None]:
        """The opposite. A player's rule comes first, then its team's, then the one for all."""
        yield from self._set_fog(bodies, players, teams, hidden=False)

    def _set_fog(self, bodies: Ids, players: Names, teams: Names, hidden: bool) -> Operation[None]:
        ids = self._ids_of(bodies, "bodies").tolist()
        whom = {"players": _list_names(players), "teams": _list_names(teams)}
        # To the server two empty lists mean everyone.
        if any(whom.values()) or (players is None and teams is None):
            yield from ask("hide_bodies", world=self.id, bodies=ids, hidden=hidden, **whom)
