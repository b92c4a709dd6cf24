"""What the network tests share."""

from e2e.net import peers
from e2e.support import ESCPIPE, PATIENCE, CommandTest


class NetCase(CommandTest):
    """Closes whatever it hands out when the test ends."""

    def closing(self, thing):
        self.addCleanup(thing.close)
        return thing

    def connect(self, server):
        return self.closing(peers.connect(server.address))

    def upstream(self):
        upstream = self.closing(peers.Upstream())
        upstream.listen()
        return upstream

    def serve(self, *arguments, listen=":0", threads=2, **options):
        command = [ESCPIPE, "serve", *arguments, "--listen", listen, "--threads", threads]
        server = self.closing(peers.Daemon(*command, **options))
        self.addCleanup(self.assert_stops_cleanly, server)
        return server

    def assert_stops_cleanly(self, server):
        """A crash, a connection that never ends or a sanitizer's report fails the test here."""
        if server.process.returncode is None:
            server.process.terminate()
            self.assertEqual(server.process.wait(PATIENCE), 0, server.log())

    def assert_reset(self, peer):
        with self.assertRaises(ConnectionResetError):
            peers.receive(peer)

    def assert_logs_once(self, server, pattern):
        log = server.log(at_least=1)
        self.assertEqual(len(log), 1, log)
        self.assertRegex(log[0], pattern)
