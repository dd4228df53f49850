"""A raw client that collects the events and relayed messages that the server sends."""

from raw import RawClient


class EventFollower(RawClient):
    """Its lists hold what arrived before the last reply. `catch_up` brings them up to date."""

    def __init__(self, daemon, **greeting):
        self.events, self.single_events, self.relayed, self.messages = [], [], [], 0
        super().__init__(daemon, **greeting)

    def read(self):
        message = super().read()
        if message is not None:
            self.events += message.events.events
            self.messages += message.HasField("events")
            self.single_events += [message.event] if message.HasField("event") else []
            self.relayed += [message.relayed] if message.HasField("relayed") else []
        return message

    def follow(self, world, first=0):
        return self.ask(follow_events={"world": world.id, "first": first})

    def catch_up(self):
        self.ask(list_worlds={})
        return self

    def numbers(self):
        return [event.number for event in self.catch_up().events]
