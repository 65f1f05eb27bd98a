//! Challenges and owner proof.

use std::time::Duration;

use base64::{Engine, prelude::BASE64_STANDARD};
use login_guard::{Attempt, Decision, Guard, Policy, StepUp};
use serde_json::Value;

use crate::rig::{Backend, MINUTE, Rig, bot, name, solve};

on_every_store!(
    a_proof_admits_once_and_is_not_counted_again,
    a_proof_is_bound_to_its_source_account_and_two_minutes,
    a_proof_on_the_last_attempt_of_a_window_still_passes,
    hoarded_proofs_cannot_overdraw_the_budget,
    a_success_after_a_challenge_refunds_the_attempt_that_drew_it,
    owner_proof_passes_a_spent_budget,
    mailed_links_make_distinct_devices_that_share_one_counter,
);

async fn under_attack(backend: Backend) -> Rig {
    let rig = Rig::new(backend).await;
    assert_eq!(rig.guesses((100..150).map(bot), "alice").await, "50 allow");
    rig
}

fn decode(proof: &str) -> Value {
    serde_json::from_slice(&BASE64_STANDARD.decode(proof).unwrap()).unwrap()
}

async fn a_proof_admits_once_and_is_not_counted_again(backend: Backend) {
    let rig = under_attack(backend).await;
    let proof = solve(rig.attempt(bot(0), "alice").await);
    assert_eq!(rig.attempt_with_proof(&proof, bot(0), "alice").await.name(), "allow");
    assert_eq!(rig.standing("alice").await, (51, 51));
    assert_eq!(rig.attempt_with_proof(&proof, bot(0), "alice").await.name(), "step_up");
    assert_eq!(rig.standing("alice").await, (52, 51));
}

async fn a_proof_is_bound_to_its_source_account_and_two_minutes(backend: Backend) {
    let rig = under_attack(backend).await;
    rig.guesses((100..150).map(bot), "bob").await;
    let proof = solve(rig.attempt(bot(0), "alice").await);
    let late = solve(rig.attempt(bot(1), "alice").await);
    let mut unsolved = decode(&proof);
    unsolved["solution"]["derivedKey"] = "00".repeat(32).into();
    let unsolved = BASE64_STANDARD.encode(unsolved.to_string());
    for (proof, address, account) in
        [(&*proof, 2, "alice"), (&proof, 0, "bob"), (&unsolved, 0, "alice"), ("e30=", 0, "alice")]
    {
        assert_eq!(rig.attempt_with_proof(proof, bot(address), account).await.name(), "step_up");
    }
    rig.advance(2 * MINUTE - Duration::from_millis(1));
    assert_eq!(rig.attempt_with_proof(&proof, bot(0), "alice").await.name(), "allow");
    rig.advance(Duration::from_millis(1));
    assert_eq!(rig.attempt_with_proof(&late, bot(1), "alice").await.name(), "step_up");
}

async fn a_proof_on_the_last_attempt_of_a_window_still_passes(backend: Backend) {
    let rig = under_attack(backend).await;
    for expected in ["allow", "allow", "allow", "allow", "allow", "pair_blocked"] {
        assert_eq!(rig.insist(bot(0), "alice").await.name(), expected);
    }
}

async fn hoarded_proofs_cannot_overdraw_the_budget(backend: Backend) {
    let rig = under_attack(backend).await;
    let mut proofs = Vec::new();
    for index in 0..80 {
        proofs.push((bot(index), solve(rig.attempt(bot(index), "alice").await)));
    }
    for (index, (address, proof)) in proofs.into_iter().enumerate() {
        let decision = rig.attempt_with_proof(&proof, address, "alice").await;
        assert_eq!(matches!(decision, Decision::StepUp(StepUp::OwnerProof)), index >= 50, "{index}");
    }
    assert_eq!(rig.standing("alice").await.1, 100);
}

async fn a_success_after_a_challenge_refunds_the_attempt_that_drew_it(backend: Backend) {
    let rig = under_attack(backend).await;
    for _ in 0..30 {
        let proof = solve(rig.attempt(bot(0), "alice").await);
        rig.advance(Duration::from_secs(2));
        rig.succeed(rig.attempt_with_proof(&proof, bot(0), "alice").await).await;
    }
    assert_eq!(rig.standing("alice").await, (50, 50));
}

async fn owner_proof_passes_a_spent_budget(backend: Backend) {
    let rig = under_attack(backend).await;
    for index in 0..60 {
        let _ = rig.insist(bot(index), "alice").await;
    }
    let device = rig.guard.owner_proven(&name("alice"), "");
    assert_eq!(rig.attempt_as(&device, bot(0), "alice").await.name(), "allow");
}

#[tokio::test]
async fn challenges_grow_dearer_as_the_budget_fills() {
    let policy = Policy { account_budget: 4, challenge_work: 100, ..Policy::default() };
    let (guard, alice) = (Guard::builder(b"secret").policy(policy).build().unwrap(), name("alice"));
    let mut costs = Vec::new();
    for index in 0..5 {
        let attempt = Attempt::new(bot(index), &alice);
        if let decision @ Decision::StepUp(StepUp::Challenge(_)) = guard.attempt(attempt).await {
            let proof = solve(decision);
            costs.push(decode(&proof)["challenge"]["parameters"]["cost"].as_u64().unwrap().div_ceil(10) * 10);
            assert_eq!(guard.attempt(attempt.proof(Some(&proof))).await.name(), "allow");
        }
    }
    assert_eq!(costs, [450, 800]);
}

async fn mailed_links_make_distinct_devices_that_share_one_counter(backend: Backend) {
    let rig = under_attack(backend).await;
    let devices = [(); 6].map(|()| rig.guard.mailbox_proven(&name("alice"), ""));
    assert_ne!(devices[0].id(), devices[1].id());
    for (device, expected) in devices.iter().zip(["allow"; 5].into_iter().chain(["step_up"])) {
        assert_eq!(rig.attempt_as(device, bot(0), "alice").await.name(), expected);
    }
}
