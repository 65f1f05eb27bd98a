// An SMTP server for tests. Prints its port, then each mail, as JSON lines.
import { text } from "node:stream/consumers";
import { SMTPServer } from "smtp-server";

const server = new SMTPServer({
  authOptional: true,
  disabledCommands: ["STARTTLS"],
  disableReverseLookup: true,
  async onData(stream, { envelope }, done) {
    console.log(JSON.stringify({ to: envelope.rcptTo.map(({ address }) => address), text: await text(stream) }));
    done();
  },
});
server.listen(0, "127.0.0.1", () => console.log(JSON.stringify(server.server.address())));

// A test that waits for a mail which never comes must fail rather than hang.
setTimeout(process.exit, 180_000);
process.stdin.on("end", process.exit).resume();
