//! The sliding windows, and what their keys stand for.

use std::time::Duration;

use futures_util::future::join_all;
use login_guard::{Decision, Policy};

use crate::rig::{Backend, MINUTE, Rig, WINDOW, bot, ip, name, runs};

on_every_store!(
    one_address_is_stopped_and_many_are_challenged,
    concurrent_attempts_are_counted_exactly,
    a_blocked_source_is_told_when_to_return_and_is_not_held_longer_for_knocking,
    a_burst_across_the_edge_of_the_window_gains_nothing,
    a_spraying_network_is_challenged_without_alarming_the_site,
    a_spray_from_everywhere_is_challenged,
    every_spelling_of_a_name_shares_its_counters,
    address_and_name_cannot_run_together,
    a_source_is_an_ipv4_address_however_written_or_an_ipv6_prefix,
    the_operator_can_unblock,
    invalid_codes_charge_only_their_source,
    mail_has_a_limit_of_its_own,
);

async fn one_address_is_stopped_and_many_are_challenged(backend: Backend) {
    let rig = Rig::new(backend).await;
    assert_eq!(rig.guesses([bot(0); 8], "alice").await, "5 allow, 3 pair_blocked");
    assert_eq!(rig.standing("alice").await.0, 5);
    assert_eq!(rig.guesses([bot(1)], "alice").await, "1 allow");
    assert_eq!(rig.standing("alice").await.0, 6);
    assert_eq!(rig.guesses((2..72).map(bot), "alice").await, "44 allow, 26 step_up");
    assert_eq!(rig.standing("alice").await, (76, 50));
}

async fn concurrent_attempts_are_counted_exactly(backend: Backend) {
    let high = Policy {
        source_limit: 1000,
        pair_limit: 1000,
        pair_budget: 1000,
        account_limit: 1000,
        account_budget: 1000,
        ..Policy::default()
    };
    for (policy, expected) in [(high, 200), (Policy::default(), 5)] {
        let rig = Rig::with(backend, policy).await;
        let attempt = |rig: Rig| tokio::spawn(async move { rig.attempt(bot(0), "alice").await.name() });
        let decisions = join_all((0..200).map(|_| attempt(rig.clone()))).await;
        let admitted = decisions.into_iter().flatten().filter(|&decision| decision == "allow").count();
        assert_eq!((admitted as u32, rig.standing("alice").await.0), (expected, expected));
    }
}

async fn a_blocked_source_is_told_when_to_return_and_is_not_held_longer_for_knocking(backend: Backend) {
    let rig = Rig::new(backend).await;
    assert_eq!(rig.guesses([bot(0); 105], "alice").await, "5 allow, 15 pair_blocked, 85 ip_blocked");
    assert_eq!(rig.guesses([bot(1)], "alice").await, "1 allow");
    rig.advance(10 * MINUTE);
    let Decision::SourceBlocked { retry_after } = rig.attempt(bot(0), "bob").await else { panic!() };
    assert_eq!(retry_after, 5 * MINUTE);
    rig.advance(retry_after - Duration::from_millis(1));
    assert_eq!(rig.spray([bot(0); 30]).await, "30 ip_blocked");
    rig.advance(Duration::from_millis(1));
    assert_eq!(rig.spray([bot(0); 21]).await, "20 allow, 1 ip_blocked");
}

async fn a_burst_across_the_edge_of_the_window_gains_nothing(backend: Backend) {
    let rig = Rig::with(backend, Policy { account_budget: 1000, ..Policy::default() }).await;
    assert_eq!(rig.guesses([bot(0)], "alice").await, "1 allow");
    rig.advance(WINDOW - Duration::from_millis(500));
    assert_eq!(rig.guesses((1..50).map(bot), "alice").await, "49 allow");
    rig.advance(Duration::from_secs(1));
    assert_eq!(rig.guesses((50..100).map(bot), "alice").await, "1 allow, 49 step_up");
}

async fn a_spraying_network_is_challenged_without_alarming_the_site(backend: Backend) {
    let rig = Rig::new(backend).await;
    let one_48 = (0..5000).map(|host| ip(&format!("2001:db8:1:{host:x}::1")));
    assert_eq!(rig.spray(one_48).await, "200 allow, 4800 step_up");
    let one_24 = (0..1000).map(|host| ip(&format!("192.0.2.{}", host % 250)));
    assert_eq!(rig.spray(one_24).await, "200 allow, 800 step_up");
    assert_eq!(rig.guesses([bot(0)], "alice").await, "1 allow");
    rig.advance(WINDOW);
    assert_eq!(rig.guesses([ip("192.0.2.1")], "alice").await, "1 allow");
}

async fn a_spray_from_everywhere_is_challenged(backend: Backend) {
    assert_eq!(Rig::new(backend).await.spray((0..1100).map(bot)).await, "1000 allow, 100 step_up");
}

async fn every_spelling_of_a_name_shares_its_counters(backend: Backend) {
    let rig = Rig::new(backend).await;
    let cases = ["alice", "ALICE", "Alice", "ａｌｉｃｅ", "ＡＬＩＣＥ", "aL\u{200b}iｃe"];
    let margins = ["", " ", "  ", "\t", "\u{3000}", "\u{a0}"];
    let spellings = cases.iter().flat_map(|case| margins.map(|margin| format!("{margin}{case}{margin}")));
    let mut decisions = Vec::new();
    for (index, spelling) in (0..180).zip(spellings.cycle()) {
        decisions.push(rig.attempt(bot(index), &spelling).await.name());
    }
    assert_eq!(runs(&decisions), "50 allow, 130 step_up");
    assert_eq!(rig.standing("alice").await.0, 100, "the log is capped at twice the limit");
}

async fn address_and_name_cannot_run_together(backend: Backend) {
    let rig = Rig::new(backend).await;
    assert_eq!(rig.guesses([ip("2001:db8::1"); 6], "2:alice").await, "5 allow, 1 pair_blocked");
    assert_eq!(rig.guesses([ip("2001:db8::1:2"); 6], "alice").await, "5 allow, 1 pair_blocked");
}

async fn a_source_is_an_ipv4_address_however_written_or_an_ipv6_prefix(backend: Backend) {
    let rig = Rig::new(backend).await;
    for (first, same, other) in [
        ("192.0.2.1", "::ffff:192.0.2.1", "192.0.2.2"),
        ("2001:db8::1", "2001:db8::ffff:0:0:2", "2001:db8:0:1::1"),
    ] {
        rig.guesses([ip(first); 5], "alice").await;
        assert_eq!(rig.guesses([ip(same), ip(other)], "alice").await, "1 pair_blocked, 1 allow");
    }
}

async fn the_operator_can_unblock(backend: Backend) {
    let rig = Rig::new(backend).await;
    rig.guesses([bot(0); 21].into_iter().chain((1..60).map(bot)), "alice").await;
    rig.guard.unblock(Some(&name("alice")), None).await.unwrap();
    assert_eq!(rig.standing("alice").await, (0, 0));
    assert_eq!(rig.guesses([bot(60), bot(0)], "alice").await, "1 allow, 1 ip_blocked");
    rig.guard.unblock(None, Some(bot(0))).await.unwrap();
    assert_eq!(rig.guesses([bot(0)], "alice").await, "1 pair_blocked");
    rig.guard.unblock(Some(&name("alice")), Some(bot(0))).await.unwrap();
    assert_eq!(rig.guesses([bot(0)], "alice").await, "1 allow");
    rig.guard.unblock(None, None).await.unwrap();
}

async fn invalid_codes_charge_only_their_source(backend: Backend) {
    let rig = Rig::with(backend, Policy { site_limit: 1, network_limit: 1, ..Policy::default() }).await;
    for _ in 0..20 {
        assert_eq!(rig.guard.invalid_code(ip("192.0.2.1")).await, None);
    }
    assert_eq!(rig.guard.invalid_code(ip("192.0.2.1")).await, Some(WINDOW));
    assert_eq!(rig.guesses([ip("192.0.2.1"), ip("192.0.2.2")], "alice").await, "1 ip_blocked, 1 allow");
}

async fn mail_has_a_limit_of_its_own(backend: Backend) {
    let rig = Rig::new(backend).await;
    for expected in [true, true, true, false] {
        assert_eq!(rig.guard.may_mail(&name("alice")).await, expected);
    }
    assert_eq!(rig.standing("alice").await, (0, 0));
    rig.advance(60 * MINUTE);
    assert!(rig.guard.may_mail(&name("alice")).await);
}
