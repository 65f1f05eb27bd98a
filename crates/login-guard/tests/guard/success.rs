//! Refunds, tickets and device tokens.

use std::time::Duration;

use login_guard::{Attempt, DeviceToken, Policy, TicketError};

use crate::rig::{Backend, MINUTE, Rig, WINDOW, bot, name, runs};

on_every_store!(
    a_hundred_people_sign_in_behind_one_address,
    a_success_clears_its_pair_and_refunds_nothing_else,
    signing_in_to_ones_own_account_buys_no_guesses,
    a_sealed_ticket_is_settled_once_and_in_time,
    a_known_device_passes_the_abusers_address_and_a_spread_attack,
    a_stolen_device_token_buys_few_guesses,
    a_device_token_is_bound_to_account_password_version_and_a_year,
);

async fn a_hundred_people_sign_in_behind_one_address(backend: Backend) {
    let rig = Rig::with(backend, Policy { network_limit: 30, site_limit: 30, ..Policy::default() }).await;
    for person in 0..100 {
        rig.succeed(rig.attempt(bot(0), &format!("person {}", person % 3)).await).await;
        rig.advance(Duration::from_secs(1));
    }
    assert_eq!(rig.standing("person 0").await, (0, 0));
}

async fn a_success_clears_its_pair_and_refunds_nothing_else(backend: Backend) {
    let rig = Rig::new(backend).await;
    rig.guesses([bot(0); 4], "alice").await;
    rig.guesses([bot(1); 5], "alice").await;
    rig.succeed(rig.attempt(bot(0), "alice").await).await;
    assert_eq!(rig.standing("alice").await, (9, 9));
    assert_eq!(rig.guesses([bot(1)], "alice").await, "1 pair_blocked");
    assert_eq!(rig.guesses([bot(0); 17], "alice").await, "5 allow, 11 pair_blocked, 1 ip_blocked");
}

async fn signing_in_to_ones_own_account_buys_no_guesses(backend: Backend) {
    let rig = Rig::new(backend).await;
    for victim in 0..20 {
        rig.succeed(rig.attempt(bot(0), "mallory").await).await;
        assert_eq!(rig.attempt(bot(0), &format!("victim {victim}")).await.name(), "allow");
    }
    assert_eq!(rig.attempt(bot(0), "victim 20").await.name(), "ip_blocked");
}

async fn a_sealed_ticket_is_settled_once_and_in_time(backend: Backend) {
    let rig = Rig::new(backend).await;
    let first = rig.seal(rig.attempt(bot(0), "alice").await);
    let second = rig.seal(rig.attempt(bot(0), "alice").await);
    let device = rig.guard.succeed_sealed(&first).await.unwrap();
    assert_eq!(rig.guard.succeed_sealed(&first).await.unwrap_err(), TicketError::Used);

    let stranger = Rig::new(backend).await;
    let foreign = stranger.seal(stranger.attempt(bot(0), "alice").await);
    for forged in [&foreign, &second[1..], device.as_str(), ""] {
        assert_eq!(rig.guard.succeed_sealed(forged).await.unwrap_err(), TicketError::Forged);
    }
    rig.advance(10 * MINUTE);
    assert_eq!(rig.guard.succeed_sealed(&second).await.unwrap_err(), TicketError::Expired);
    assert_eq!(rig.standing("alice").await, (1, 1));
}

async fn a_known_device_passes_the_abusers_address_and_a_spread_attack(backend: Backend) {
    let rig = Rig::new(backend).await;
    let first = rig.succeed(rig.attempt(bot(0), "alice").await).await;
    rig.guesses([bot(0); 30].into_iter().chain((1..1100).map(bot)), "alice").await;
    let before = rig.standing("alice").await;
    let mut device = first.clone();
    for _ in 0..30 {
        device = rig.succeed(rig.attempt_as(&device, bot(0), "alice").await).await;
    }
    assert_eq!((device.id(), rig.standing("alice").await), (first.id(), before));
}

async fn a_stolen_device_token_buys_few_guesses(backend: Backend) {
    let rig = Rig::new(backend).await;
    let device = rig.guard.owner_proven(&name("alice"), "");
    for expected in ["5 allow, 2 ip_blocked"; 3].into_iter().chain(["7 ip_blocked"]) {
        rig.spray([bot(0); 20]).await;
        let mut decisions = Vec::new();
        for _ in 0..7 {
            decisions.push(rig.attempt_as(&device, bot(0), "alice").await.name());
        }
        assert_eq!(runs(&decisions), expected);
        rig.advance(WINDOW);
    }
    assert_eq!(rig.attempt_as(&device, bot(1), "alice").await.name(), "allow");
    assert_eq!(rig.standing("alice").await, (1, 1), "it was counted as an unknown client");
}

async fn a_device_token_is_bound_to_account_password_version_and_a_year(backend: Backend) {
    let rig = Rig::new(backend).await;
    let (alice, bob) = (name("alice"), name("bob"));
    let device =
        rig.succeed(rig.guard.attempt(Attempt::new(bot(0), &alice).password_version("1")).await).await;
    rig.spray([bot(0); 20]).await;
    for (account, version, expected) in
        [(&alice, "1", "allow"), (&alice, "2", "ip_blocked"), (&bob, "1", "ip_blocked")]
    {
        let attempt =
            Attempt::new(bot(0), account).password_version(version).device_token(Some(device.as_str()));
        assert_eq!(rig.guard.attempt(attempt).await.name(), expected);
    }
    assert_eq!(rig.guard.recognise(device.as_str(), &alice, "1"), Some(device.id()));
    rig.advance(DeviceToken::LIFETIME);
    assert_eq!(rig.guard.recognise(device.as_str(), &alice, "1"), None);
}
