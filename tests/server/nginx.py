"""A real nginx in front of the server, which is slow, fails or cuts answers off on demand."""

import socket
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tests import needs
from tests.server.running import until

# A file named for a fault turns it on. Headers do not fit the tiny buffer of /cut, so there the
# server does the work and the browser gets no answer.
CONFIGURATION = """
daemon off; master_process off; pid nginx.pid; error_log stderr;
events {}
http {
  access_log off;
  client_body_temp_path .; proxy_temp_path .; fastcgi_temp_path .;
  uwsgi_temp_path .; scgi_temp_path .;
  server {
    listen 127.0.0.1:PORT;
    location / { proxy_pass SERVER; }
    location /review/api/ {
      if (-f FOLDER/down) { return 502; }
      proxy_pass SERVER;
    }
    location = /review/api/question {
      if (-f FOLDER/down) { return 502; }
      if (-f FOLDER/no-next) { return 502; }
      proxy_pass SERVER;
    }
    location = /review/api/answer {
      if (-f FOLDER/down) { return 502; }
      if (-f FOLDER/slow) { set $limit_rate 300; }
      if (-f FOLDER/cut) { rewrite ^ /cut last; }
      proxy_pass SERVER;
    }
    location = /cut {
      proxy_buffer_size 64; proxy_buffering off; error_page 502 = @silence;
      proxy_pass SERVER/review/api/answer;
    }
    location @silence { return 444; }
  }
}
"""


@dataclass
class Proxy:
    url: str
    folder: Path

    @contextmanager
    def fault(self, name):
        (self.folder / name).touch()
        yield
        (self.folder / name).unlink()


@contextmanager
def nginx(server, folder):
    folder.mkdir()
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    text = CONFIGURATION.replace("PORT", str(port)).replace("SERVER", server.url)
    (folder / "nginx.conf").write_text(text.replace("FOLDER", str(folder)))
    command = [needs.tool("nginx"), "-e", "stderr", "-p", folder, "-c", "nginx.conf"]
    process = subprocess.Popen(command, stderr=subprocess.DEVNULL)
    try:
        until(lambda: (folder / "nginx.pid").exists() or process.poll() is not None)
        assert process.poll() is None
        yield Proxy(f"http://127.0.0.1:{port}", folder)
    finally:
        process.terminate()
        process.wait(30)
