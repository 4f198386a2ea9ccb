import assert from "node:assert/strict";
import { test } from "node:test";
import { Webhook } from "standardwebhooks";
import { configure, deploy } from "../support/deployment.js";
import { hang, startShop, withStatus } from "../support/shop.js";
import { freePort, output, PRICEBUSTER, ROOT, start, tempFolder } from "../support/system.js";
import { until } from "../support/wait.js";
import { HEADPHONES, startStockedShop, watchClient } from "../support/watches.js";

const store = { url: "sqlite:store.db" };

/** A real SMTP server. With `certificate`, it demands STARTTLS and a password. */
async function startMailServer(t, ...certificate) {
  const port = await freePort();
  const server = start(t, "/usr/bin/python3", [`${ROOT}/tests/support/mail_server.py`, String(port), ...certificate]);
  await until(() => server.stdout.startsWith("ready"));
  const mails = () => server.stdout.split("\n").slice(1, -1).map(JSON.parse);
  return {
    channel: { kind: "email", url: `smtp://127.0.0.1:${port}`, from: "pb@a.example", to: ["me@b.example"] },
    mails,
  };
}

test("an alert reaches every kind of channel as text, beside one that hangs", async (t) => {
  const secret = `whsec_${Buffer.from("a key of twenty-six bytes!").toString("base64")}`;
  const [shop, receiver, stuck, mail] = await Promise.all([
    startStockedShop(t, "239.00"),
    startShop(t, () => ""),
    startShop(t, hang),
    startMailServer(t),
  ]);
  const channels = {
    stuck: { kind: "webhook", url: stuck.url },
    hook: { kind: "webhook", url: `${receiver.url}/hook`, secret },
    phone: { kind: "ntfy", url: `${receiver.url}/ntfy/prices`, token: "tk_secret" },
    many: { kind: "apprise", url: `${receiver.url}/notify/key` },
    mail: mail.channel,
  };
  const system = await deploy(t, { store, channels, retailers: { shop: shop.retailer() } });
  const watcher = await system.launchWatched("watcher");
  const api = watchClient(system.url);
  const name = `Kopfhörer für "die Küche" 耳机 =?UTF-8?B?eA==?=\r\nBcc: x@c.example\r\n.\r\n`;
  const search = { q: HEADPHONES };
  const watch = await api.add({ name, search, alert: { below: "250" }, channels: Object.keys(channels) });
  await until(() => receiver.calls.length === 3 && mail.mails().length === 1);

  const [{ id, title, message, deliveries }] = await api.alerts();
  assert.equal(title, `Kopfhörer für "die Küche" 耳机 =?UTF-8?B?eA==?= Bcc: x@c.example .: 239.00 EUR at shop`);
  assert.equal(deliveries.find(({ channel }) => channel === "stuck").state, "pending");
  const calls = Object.fromEntries(receiver.calls.map((call) => [call.path, call]));
  const { type, data } = new Webhook(secret).verify(calls["/hook"].body, calls["/hook"].headers);
  assert.deepEqual(
    [type, data.watch.id, data.offer.total.amount, data.previous],
    ["price.below", watch.id, "239.00", null],
  );
  assert.equal(calls["/hook"].headers["webhook-id"], id);
  assert.deepEqual(JSON.parse(calls["/ntfy/"].body), { topic: "prices", title, message, click: `${shop.url}/x2` });
  assert.equal(calls["/ntfy/"].headers.authorization, "Bearer tk_secret");
  assert.deepEqual(JSON.parse(calls["/notify/key"].body), { title, body: message });
  assert.deepEqual(mail.mails(), [{ to: ["me@b.example"], id: `<${id}@a.example>`, subject: title, body: message }]);

  stuck.close();
  await until(async () => (await watcher.metric('alert_deliveries_failing{channel="stuck"}')) === 1);
});

test("a test of a channel says why it failed, and nothing shows its secrets", async (t) => {
  const folder = tempFolder(t);
  const [cert, key] = [`${folder}/cert.pem`, `${folder}/key.pem`];
  const subject = ["-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"];
  await output(t, "openssl", [
    "req",
    "-x509",
    "-newkey",
    "rsa:2048",
    "-nodes",
    "-out",
    cert,
    "-keyout",
    key,
    ...subject,
  ]);
  const mail = await startMailServer(t, cert, key);
  const echo = await startShop(t, (call, response) => withStatus(response, 403, JSON.stringify(call)));
  const empty = await startShop(t, (call, response) => withStatus(response, 204));
  const channels = {
    mail: { ...mail.channel, user: "me", password: "right-hidden" },
    wrong: { ...mail.channel, user: "me", password: "wrong-hidden" },
    phone: { kind: "ntfy", url: `${echo.url}/topic-hidden`, token: "token-hidden" },
    many: { kind: "apprise", url: `${empty.url}/notify/key-hidden` },
  };
  const system = await configure(t, { store, channels });
  const frontend = start(t, PRICEBUSTER, ["frontend", "--config", system.config], { env: { SSL_CERT_FILE: cert } });
  const api = watchClient(system.url);
  const listed = await until(() => api.call("GET", "/channels"));
  const replies = {};
  for (const name of [...Object.keys(channels), "none"])
    replies[name] = await api.send("POST", `/channels/${name}/test`);
  assert.deepEqual(
    Object.values(replies).map(({ status }) => status),
    [200, 502, 502, 502, 404],
  );
  assert.match(replies.wrong.body.detail, /SMTP 535/);
  assert.match(replies.phone.body.detail, /HTTP 403/);
  assert.equal((await until(() => mail.mails()[0])).subject, "A test from Price Buster");
  assert.doesNotMatch(JSON.stringify([listed, replies, frontend.stderr]), /hidden/);

  const distrustful = watchClient((await system.launchFrontend()).url);
  const refused = await until(() => distrustful.send("POST", "/channels/mail/test"));
  assert.match(refused.body.detail, /certificate/);
});

test("a faulty channel is refused at the start, without its secret", async (t) => {
  for (const [channel, complaint] of [
    [{ kind: "webhook", url: "https://a.example", secret: "hidden" }, /secret.*whsec_/],
    [{ kind: "webhook", url: "https://a.example", token: "hidden" }, /token/],
    [{ kind: "ntfy", url: "https://hidden.example" }, /topic/],
    [{ kind: "email", url: "smtp://a.example", from: "a@b.example\nBcc: hidden", to: "c@d.example" }, /from.*bare/],
    [{ kind: "email", url: "smtp://me:hidden@a.example", from: "a@b.example", to: "c@d.example" }, /url/],
  ]) {
    const watcher = (await configure(t, { store, channels: { bad: channel } })).launch("watcher");
    assert.equal(await watcher.exited, 2);
    assert.match(watcher.stderr, complaint);
    assert.doesNotMatch(watcher.stderr, /hidden/);
  }
});
