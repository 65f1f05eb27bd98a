//! TLS, set up at the first `https` request: reading the system's roots takes longer than most start-ups.

use std::{io, sync::Arc};

use tokio::{net::TcpStream, sync::OnceCell};
use tokio_rustls::{
    TlsConnector,
    client::TlsStream,
    rustls::{
        ClientConfig, RootCertStore,
        crypto::ring,
        pki_types::{CertificateDer, ServerName},
    },
};
use url::Url;

use crate::exception::without_root;

pub(crate) const HTTP2: &[u8] = b"h2";

#[derive(Default)]
pub(crate) struct Tls {
    extra_roots: Vec<CertificateDer<'static>>,
    connector: OnceCell<TlsConnector>,
}

impl Tls {
    pub(crate) fn add_root(&mut self, der: Vec<u8>) {
        self.extra_roots.push(der.into());
    }

    /// The URL's host, not the address that was dialled, goes into SNI and the certificate check.
    pub(crate) async fn secure(&self, url: &Url, stream: TcpStream) -> io::Result<TlsStream<TcpStream>> {
        let host = without_root(url.host_str().unwrap_or_default()).trim_matches(['[', ']']);
        let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
        self.connector.get_or_try_init(|| self.load()).await?.connect(name, stream).await
    }

    async fn load(&self) -> io::Result<TlsConnector> {
        let system = tokio::task::spawn_blocking(rustls_native_certs::load_native_certs).await?;
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(system.certs.into_iter().chain(self.extra_roots.iter().cloned()));
        if roots.is_empty() {
            return Err(io::Error::other(
                "no root certificates: install ca-certificates or set SSL_CERT_FILE",
            ));
        }
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but builds anywhere in seconds")]
        let provider = Arc::new(ring::default_provider());
        let mut config = ClientConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()
            .map_err(io::Error::other)?
            .with_root_certificates(roots)
            .with_no_client_auth();
        config.alpn_protocols = vec![HTTP2.to_vec(), b"http/1.1".to_vec()];
        Ok(Arc::new(config).into())
    }
}
