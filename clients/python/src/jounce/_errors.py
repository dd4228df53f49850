"""The exceptions that the client raises."""

import enum

from jounce.v1 import error_pb2


class ErrorCode(str, enum.Enum):
    """Why a request was refused. Each code equals its name as a string."""

    UNSPECIFIED = "UNSPECIFIED"
    INVALID_ARGUMENT = "INVALID_ARGUMENT"
    NOT_FOUND = "NOT_FOUND"
    ALREADY_EXISTS = "ALREADY_EXISTS"
    FULL = "FULL"
    WRONG_STATE = "WRONG_STATE"
    UNSUPPORTED = "UNSUPPORTED"
    MALFORMED = "MALFORMED"
    TOO_LARGE = "TOO_LARGE"
    TOO_SLOW = "TOO_SLOW"
    UNAVAILABLE = "UNAVAILABLE"
    CANCELLED = "CANCELLED"
    UNAUTHENTICATED = "UNAUTHENTICATED"
    FORBIDDEN = "FORBIDDEN"
    TOO_FAST = "TOO_FAST"
    REPLACED = "REPLACED"
    KICKED = "KICKED"


class Error(Exception):
    """A refused request, which changed nothing. `field` is the path of the value at fault."""

    def __init__(self, code: ErrorCode, message: str, field: str = "") -> None:
        super().__init__(code, message, field)
        self.code = code
        self.message = message
        self.field = field

    def __str__(self) -> str:
        return self.message


class Disconnected(Error):
    """The connection has ended. `code` and `message` are the server's, if it gave a reason."""


def invalid_argument(field: str, problem: object) -> Error:
    """Returns the error for an argument that cannot be sent, worded as the server would."""
    return Error(ErrorCode.INVALID_ARGUMENT, f"{field}: {problem}", field)


def protocol_error(problem: object) -> Disconnected:
    """Returns the error for data from the server that break the protocol."""
    return Disconnected(
        ErrorCode.MALFORMED, f"the server's data is not Jounce's protocol: {problem}"
    )


_CODES = {getattr(error_pb2, f"ERROR_CODE_{code.name}"): code for code in ErrorCode}


def read_error(message: error_pb2.Error, kind: type[Error] = Error) -> Error:
    return kind(_CODES.get(message.code, ErrorCode.UNSPECIFIED), message.message, message.field)
