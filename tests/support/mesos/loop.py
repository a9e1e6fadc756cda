"""The one thread on which the whole cluster runs, so that its state needs no locks."""

import asyncio
import inspect
import threading


class Loop:
    """Also the cluster's clock, unless a test brings its own."""

    def __init__(self):
        self.errors = []
        self.asyncio = asyncio.new_event_loop()
        self.asyncio.set_exception_handler(self._note)
        self._thread = threading.Thread(target=self.asyncio.run_forever, name="mesos", daemon=True)
        self._thread.start()

    def _note(self, _, context):
        error = context.get("exception")
        if error and not isinstance(error, OSError):  # Peers may hang up as they please.
            self.errors.append(error)

    def run(self, function, *arguments):
        """Call a function on the loop from another thread, and wait for its result."""

        async def call():
            result = function(*arguments)
            return await result if inspect.iscoroutine(result) else result

        return asyncio.run_coroutine_threadsafe(call(), self.asyncio).result()

    def soon(self, function, *arguments):
        self.asyncio.call_soon_threadsafe(function, *arguments)

    def now(self):
        return self.asyncio.time()

    def later(self, seconds, function, *arguments):
        return self.asyncio.call_later(seconds, function, *arguments)

    def close(self):
        self.run(asyncio.sleep, 0)  # An aborted connection closes its socket on the next turn.
        self.soon(self.asyncio.stop)
        self._thread.join()
        self.asyncio.close()
