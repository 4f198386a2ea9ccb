"""mail_server.py PORT [CERTIFICATE KEY]: an SMTP server that prints each mail, decoded, as a line of JSON.

With a certificate it demands STARTTLS, and the password "right-hidden".
"""
import email
import email.policy
import json
import signal
import ssl
import sys

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult


class Printer:
    async def handle_DATA(self, _server, _session, envelope):
        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)
        body = mail.get_content().replace("\r\n", "\n")
        fields = {"to": envelope.rcpt_tos, "id": mail["Message-ID"], "subject": mail["Subject"], "body": body}
        print(json.dumps(fields), flush=True)
        return "250 OK"


def authenticate(_server, _session, _envelope, _mechanism, login):
    return AuthResult(success=login.password == b"right-hidden", handled=False)


options = {}
if len(sys.argv) > 2:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(*sys.argv[2:])
    options = {"tls_context": context, "require_starttls": True, "auth_required": True, "authenticator": authenticate}
Controller(Printer(), hostname="127.0.0.1", port=int(sys.argv[1]), ready_timeout=60, **options).start()
print("ready", flush=True)
signal.pause()
