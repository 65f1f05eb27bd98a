//! Capped memory, and restarts.

use std::{fs, io::ErrorKind};

use login_guard::{Guard, Policy, TicketError};

use crate::rig::{Backend, DAY, Rig, bot, name};

#[tokio::test]
async fn a_flood_fills_memory_only_to_its_cap_and_erases_no_block() {
    let policy = Policy { capacity: 256, site_limit: 100_000, ..Policy::default() };
    let rig = Rig::with(Backend::InProcess, policy).await;
    let device = rig.guard.owner_proven(&name("alice"), "");
    rig.guesses([bot(0); 20].into_iter().chain([bot(1); 5]), "alice").await;
    rig.spray((2..5000).map(bot)).await;
    assert_eq!(rig.guesses([bot(6000)], "carol").await, "1 step_up");
    assert_eq!(rig.insist(bot(6000), "carol").await.name(), "allow");

    for index in 7000..9000 {
        let _ = rig.insist(bot(index), &format!("paid {index}")).await;
    }
    assert_eq!(rig.guesses([bot(0), bot(1)], "alice").await, "1 ip_blocked, 1 pair_blocked");
    assert!(rig.guard.counters_in_process() <= 5 * 256 + 1);
    assert_eq!(rig.standing("alice").await, (10, 10));
    assert_eq!(rig.attempt_as(&device, bot(0), "alice").await.name(), "allow");

    rig.advance(DAY);
    assert_eq!(rig.guesses([bot(6000)], "carol").await, "1 allow");
}

#[tokio::test]
async fn blocks_and_budgets_survive_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("counters");
    let rig = Rig::new(Backend::InProcess).await;
    rig.guard.load(&path).unwrap();
    rig.guesses([bot(0); 20].into_iter().chain([bot(1); 5]), "alice").await;
    rig.guard.save(&path).unwrap();

    let restarted = rig.twin(None);
    restarted.guard.load(&path).unwrap();
    assert_eq!(restarted.guesses([bot(0), bot(1)], "alice").await, "1 ip_blocked, 1 pair_blocked");
    assert_eq!(restarted.standing("alice").await, (10, 10));

    let saved = fs::read(&path).unwrap();
    fs::write(&path, &saved[..saved.len() - 1]).unwrap();
    assert_eq!(restarted.guard.load(&path).unwrap_err().kind(), ErrorKind::InvalidData);
}

#[test]
fn a_threshold_of_zero_is_refused_by_name() {
    let built = Guard::builder(b"secret").policy(Policy { pair_drain: 0, ..Policy::default() }).build();
    assert_eq!(built.err().unwrap().threshold, "pair_drain");
}

#[tokio::test]
async fn a_used_ticket_does_not_come_back_after_a_crash() {
    let rig = Rig::new(Backend::InProcess).await;
    let ticket = rig.seal(rig.attempt(bot(0), "alice").await);
    rig.guard.succeed_sealed(&ticket).await.unwrap();
    assert_eq!(rig.twin(None).guard.succeed_sealed(&ticket).await.unwrap_err(), TicketError::Expired);
}

#[tokio::test]
async fn solved_challenges_cannot_push_out_a_pairs_block() {
    let rig = Rig::with(Backend::InProcess, Policy { capacity: 1, ..Policy::default() }).await;
    assert_eq!(rig.guesses([bot(0); 6], "alice").await, "5 allow, 1 pair_blocked");
    for index in 1..800 {
        let _ = rig.insist(bot(index), &format!("paid {index}")).await;
    }
    assert_eq!(rig.guesses([bot(0)], "alice").await, "1 pair_blocked");
}
