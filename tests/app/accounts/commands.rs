//! `user` and `simulate`.

use super::{account, sign_in, stranger};
use crate::support::process::{kawaraban, run};
use crate::support::{Database, PASSWORD, World};

on_both_databases!(the_user_command_makes_accounts_and_tokens);

async fn the_user_command_makes_accounts_and_tokens(database: Database) {
    let world = World::new(database).await;
    let add = |name, input: &str| {
        run(&mut world.command(&["user", "add", name, "--password-stdin", "--admin"]), input)
    };
    let codes = add("Alice", &format!("\u{feff}\r\n{PASSWORD}\r\n\r\n")).success();
    sign_in(&stranger(&world, 1), "alice", PASSWORD).await.expect(303);
    stranger(&world, 1).post_form("/recover", &[("code", codes.lines().last().unwrap())]).await.expect(200);

    for (name, input, cause) in
        [("ALICE", PASSWORD, "is taken"), ("bob", "", "no password"), ("bob", "short\n", "8 to")]
    {
        let refused = add(name, input);
        assert!(refused.code == 1 && refused.stderr.contains(cause), "{refused:?}");
    }
    let token = world.run(&["user", "token", "alice"]).success();
    let client = world
        .visitor()
        .with_header("authorization", &format!("Bearer {}", token.strip_suffix('\n').unwrap()));
    assert_eq!(account(&client).await["admin"], true);
    assert!(world.run(&["user", "token", "bob"]).stderr.contains("no account named"));
}

#[tokio::test(flavor = "multi_thread")]
async fn the_simulation_follows_the_given_thresholds() {
    let output = run(&mut kawaraban(["simulate", "--login-pair-budget", "7"]), "");
    assert_eq!(output.stderr, "", "simulated refusals are not logged");
    let report = output.success();
    let admitted = |defence| {
        let row = report.lines().find_map(|line| line.trim().strip_prefix(defence)).unwrap();
        row.split_whitespace().next().unwrap()
    };
    assert_eq!(
        ["login guard", "account-only lock", "address-only lock"].map(admitted),
        ["10", "480", "1920"]
    );
    assert_eq!(run(&mut kawaraban(["simulate", "--login-pair-budget", "0"]), "").code, 2);
}
