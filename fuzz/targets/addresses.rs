//! What the two guards read from strangers and operators. Only verdicts are asked for: nothing here can connect.
#![no_main]

use login_guard::{AccountName, ProxyTrust};
use safe_fetch::{AddressRange, Exception, Nat64Prefix, Policy, Target, Url};

libfuzzer_sys::fuzz_target!(|input: &str| {
    if let Ok(name) = AccountName::parse(input) {
        assert_eq!(AccountName::parse(name.as_str()).unwrap().as_str(), name.as_str());
    }

    let _ = ProxyTrust::parse(input.split(','));
    let (trust, proxy) = (ProxyTrust::parse(["10.0.0.0/8"]).unwrap(), [10, 0, 0, 1].into());
    let visitor = trust.client_address(proxy, [format!("{input}, 203.0.113.7")]).unwrap();
    assert_eq!(visitor.to_string(), "203.0.113.7");
    let _ = trust.client_address(proxy, [input]);

    let _ = (input.parse::<AddressRange>(), input.parse::<Nat64Prefix>());
    if let Ok(exception) = input.parse::<Exception>() {
        assert_eq!(exception.to_string().parse::<Exception>().unwrap(), exception);
    }

    if let Ok(url) = Url::parse(input)
        && Policy::default().check_url(&Target::untrusted(url.clone())).is_ok()
    {
        assert!(
            matches!(url.scheme(), "http" | "https") && url.port().is_none() && url.username().is_empty()
        );
    }
});
