## Fields and links

field-name = Name
field-password = Password
field-new-password = New password
field-new-password-hint = At least 8 characters. A few unrelated words make a good one.
field-email = Mail address
field-totp = Code from your authenticator app
field-recovery-code = Recovery code
link-recover = Can’t sign in? Recover your account
link-recover-code = Use a recovery code
link-recover-mail = Get a link by mail instead
link-sign-in = Back to sign-in
link-keep-password = Keep my password and sign in
link-account = Back to the account page

## Refusals

failed-sign-in = That did not sign you in. Check the name and password; after many tries, wait a while or recover your account.
failed-password = The password was not accepted. After many tries, wait a while or recover your account.
failed-totp = The code was not accepted. Each code works once: try the next one that your app shows.
failed-code = This code or link is wrong, has been used, or has expired.
step-up-challenge = There have been many attempts lately, so this browser must pass a short check. Please enter your details once more.
step-up-owner-proof = There have been too many attempts lately for a new device to try a password. Use a device that has signed in before, or recover your account.
challenge-working = Checking this browser…
challenge-solved = ✓ This browser has passed the check.
challenge-unavailable = The check needs JavaScript, and HTTPS or localhost. A recovery code works without them.
error-admins-only = Only an admin can do this.
proxy-header-missing = The trusted proxy { $proxy } sent no X-Forwarded-For header. Make it add the visitor’s address, or take it out of --trusted-proxy.
proxy-header-malformed = The trusted proxy { $proxy } sent an X-Forwarded-For header that does not end in an address. Make it append the visitor’s address.
proxy-undeclared = { $proxy } sent X-Forwarded-For but is not a trusted proxy. Start the server with --trusted-proxy { $proxy }, or with --trusted-proxy none if it is not your proxy.

## Names and passwords

user-unknown = There is no account named “{ $name }”. Make one with “kawaraban user add”.
name-empty = Enter a name.
name-too-long = A name can have at most { $longest } characters.
name-control-character = A name cannot hold control characters.
name-taken = The name “{ $name }” is taken.
password-length = A password must have { $shortest } to { $longest } characters.
password-is-name = The password must differ from the name.

## Signing in

sign-in-title = Sign in
sign-in-hint = Developer news, picked for you.
sign-in-submit = Sign in
sign-in-code-title = One more step
sign-in-code-hint = Open your authenticator app and enter the six digits for Kawaraban.
sign-in-code-submit = Sign in
signed-out = You have signed out.

## Joining

setup-title = Set up this server
setup-hint = Make the first account. It will be the admin, who can invite others.
setup-submit = Make the account
setup-model = Download the language model ({ $megabytes } MB).
setup-model-hint = It matches your interests by meaning, across Japanese and English, and runs on this server.
join-title = You are invited
join-hint = Choose a name and a password for your account.
join-submit = Make the account
codes-title = Recovery codes
codes-hint = Keep these somewhere safe: they are shown only now. Each gets you in once if you forget your password, lose your phone, or someone is attacking your account.
codes-saved = Saved, continue

## Recovery

recover-title = Recover your account
recover-hint = Enter one of the codes that came with your account. If you have none left, whoever runs this server can make you a link with “kawaraban user recover”.
recover-submit = Continue
recover-link-title = Recover your account
recover-link-hint = This link works once. Continue on the device that you want to sign in on.
recover-link-submit = Continue
recover-mail-title = Get a link by mail
recover-mail-hint = If your account has a mail address, a link goes there.
recover-mail-submit = Send the link
recover-mail-sent = If that account has a mail address, a link is on its way. It works for an hour.
reset-title = This device is now known
reset-hint = You can sign in here even while your account is under attack. If you have forgotten your password or lost your phone, choose a new password now.
reset-submit = Set the password and sign in
mail-not-set-up = This server sends no mail. Use a recovery code, or ask whoever runs it for a link.
mail-recovery-subject = Recover your Kawaraban account
mail-recovery-text =
    Someone asked to recover the account “{ $name }”. This link works once, within an hour:

    { $link }

    If it was not you, do nothing: your account is unchanged.

## One's own account

account-signing-in = Signing in
account-totp = Two-step sign-in
account-on = On
account-off = Off
account-change = Change
account-turn-on = Turn on
account-turn-off = Turn off
account-renew = Renew
account-codes-left = { $count } left
account-tokens = API tokens
account-tokens-hint = For scripts, and as the password in phone apps.
field-label = What it is for
token-title = Make an API token
token-hint = A token can read and change all that is yours, until you revoke it.
token-submit = Make the token
new-token-title = Your new API token
new-token-hint = Copy it now: it is shown only once.
recovered-title = Your account is recovered
recovered-hint = In case someone else had got in, other sign-ins, API tokens and old recovery codes no longer work, and a mail address is kept only if the link came through it. Keep these new codes somewhere safe: they are shown only now.
account-sessions = Sign-ins
account-sessions-hint = Each ends after 30 days without use.
account-this-session = this one
account-devices = Known devices
account-devices-hint = These can sign in even while someone is guessing at your password. Revoking one also signs it out.
account-used = Last used: { $age }
account-revoke = Revoke
account-revoked = Revoked.
token-label-length = Give the token a name of one line, up to { $longest } characters.
tokens-too-many = One account can have { $most } API tokens. Revoke one first.
password-title = Change your password
password-hint = This signs out your other devices. API tokens keep working.
password-submit = Change the password
password-changed = Your password is changed, and other devices are signed out. API tokens keep working: revoke any that you do not know.
email-title = Recovery by mail
email-hint = Recovery links go to this address, and nothing else does. Leave it empty to turn them off.
email-submit = Save
email-changed = Your mail address is saved.
email-malformed = Write a mail address such as name@example.org.
renew-codes-title = Renew your recovery codes
renew-codes-hint = You get ten new codes, and the old ones stop working.
renew-codes-submit = Renew the codes
totp-title = Turn on two-step sign-in
totp-hint = Scan this with an authenticator app, then enter the code that it shows.
totp-submit = Turn on
totp-qr-code = QR code for an authenticator app
totp-key = Or type this key into the app:
totp-code-mismatch = That is not the code for this key. Check that your phone’s clock is right.
totp-enrolment-unknown = This is not a key that the server offered. Start again.
totp-enabled = Two-step sign-in is on.
totp-off-title = Turn off two-step sign-in
totp-off-hint = Your password alone will then sign you in.
totp-off-submit = Turn off
totp-disabled = Two-step sign-in is off.

## People

people-admin = Admin
people-disabled = Disabled
people-promote = Make admin
people-demote = Make reader
people-disable = Disable
people-enable = Enable
people-remove = Delete
people-remove-question = Delete “{ $name }” with all their subscriptions, stars and interests? This cannot be undone.
people-keep = Cancel
people-changed = The account is changed.
people-removed = The account is deleted.
people-not-yourself = Only another admin can change or delete your account.
people-invitations = Invitations
people-invitations-hint = A link makes one reader’s account, within a week.
people-invitation = From { $name }, until { $date }
people-invite = Make an invitation link
people-invited = Send this link to the person you invite. It is shown only once.
people-withdraw = Withdraw
people-withdrawn = The invitation is withdrawn.

## The guard

guard-decisions = Sign-in attempts by hour
guard-busiest = Busiest hour: { $count }
verdict-passed = Right password
verdict-wrong = Wrong password or code
verdict-step_up = Asked for more proof
verdict-pair_blocked = Blocked at one account
verdict-ip_blocked = Address blocked
guard-pressure = Accounts under pressure
guard-calm = No account has failed attempts on its counters.
guard-window = Recent attempts
guard-budget = Budget used
guard-store-down = Redis is not answering. Until it does, each node counts alone and challenges unknown devices.
unblock = Unblock
unblock-hint = Give a name, an address, or both. Both also clear that address’s failures at that account.
unblock-address = IP address
unblock-done = The counters are cleared.
unblock-nothing = Give a name, an address, or both.
unblock-address-malformed = Write an address such as 203.0.113.7 or 2001:db8::1.
