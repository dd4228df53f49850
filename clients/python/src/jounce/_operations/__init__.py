"""Everything that a client can do, written once for the blocking and the asyncio client.

An operation is a generator that yields lists of requests, is sent their replies, and returns its
result. Yielding an empty list waits until any data arrives. The blocking and the asyncio classes
each publish the operations under names without the underscore. A batch runs them too, but only
collects their requests.
"""
