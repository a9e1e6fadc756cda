"""An HTTP proxy on loopback that wants a password. Every name leads to loopback."""

import base64
import http.server
import selectors
import socket
import threading
from urllib.parse import urlsplit


class _Handler(http.server.BaseHTTPRequestHandler):
    def do_GET(self):
        if self.headers.get("Proxy-Authorization") != self.server.authorization:
            self.send_error(407)
            return
        del self.headers["Proxy-Authorization"]
        is_tunnel = self.command == "CONNECT"
        url = urlsplit("//" * is_tunnel + self.path)
        with socket.create_connection(("127.0.0.1", url.port)) as server:
            if is_tunnel:
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                fields = "".join(f"{name}: {value}\r\n" for name, value in self.headers.items())
                server.sendall(f"GET {url.path} HTTP/1.1\r\n{fields}\r\n".encode())
            with selectors.DefaultSelector() as selector:
                selector.register(server, selectors.EVENT_READ, self.connection)
                selector.register(self.connection, selectors.EVENT_READ, server)
                while data := (key := selector.select()[0][0]).fileobj.recv(1 << 16):
                    key.data.sendall(data)

    do_CONNECT = do_GET  # noqa: N815

    def log_message(self, *_):
        pass


class PasswordProxy(http.server.ThreadingHTTPServer):
    def __init__(self, credentials):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.authorization = f"Basic {base64.b64encode(credentials.encode()).decode()}"
        self.address = f"127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """Clients hang up whenever they like."""
