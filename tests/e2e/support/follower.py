"""A raw client that keeps what the server sends unasked."""

from raw import Raw


class Follower(Raw):
    """Its lists hold what came before the last reply."""

    def __init__(self, daemon, **greeting):
        self.events, self.lone, self.relayed, self.messages = [], [], [], 0
        super().__init__(daemon, **greeting)

    def read(self):
        message = super().read()
        if message is not None:
            self.events += message.events.events
            self.messages += message.HasField("events")
            self.lone += [message.event] if message.HasField("event") else []
            self.relayed += [message.relayed] if message.HasField("relayed") else []
        return message

    def follow(self, world, first=0):
        return self.ask(follow_events={"world": world.id, "first": first})

    def catch_up(self):
        self.ask(list_worlds={})
        return self

    def numbers(self):
        return [event.number for event in self.catch_up().events]
