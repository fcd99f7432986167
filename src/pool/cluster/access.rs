//! How to reach the server. Secrets stay in this type, which is never stored or printed.

use crate::error::{bad, require};
use crate::text::{SETTINGS_LIMIT, read_text};
use anyhow::Result;
use async_nats::{Client, ConnectErrorKind, ConnectOptions, ServerAddr};
use std::path::{Path, PathBuf};
use std::time::Duration;

const TOKEN_VARIABLE: &str = "PENTALAB_NATS_TOKEN";
const RETRY: Duration = Duration::from_millis(300);
pub(super) const REQUEST_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Access {
    pub(super) url: String,
    token: Option<String>,
    credentials: Option<String>,
    certificate: Option<PathBuf>,
}

impl Access {
    pub fn new(
        url: &str,
        token_file: Option<&Path>,
        credentials: Option<&Path>,
        certificate: Option<&Path>,
    ) -> Result<Access> {
        require!(
            !url.contains(['@', '?']),
            "--cluster: a secret in the URL would be stored and shown; put it in {TOKEN_VARIABLE} or a --token-file"
        );
        let has_scheme = url.starts_with("nats://") || url.starts_with("tls://");
        let has_host = url.parse::<ServerAddr>().is_ok_and(|address| !address.host().is_empty());
        require!(has_scheme && has_host, "--cluster {url}: expected nats://HOST:PORT or tls://HOST:PORT");
        let read = |path: Option<&Path>| path.map(|path| read_text(path, SETTINGS_LIMIT)).transpose();
        let token = read(token_file)?.or(std::env::var(TOKEN_VARIABLE).ok()).map(|token| token.trim().to_owned());
        read(certificate)?;
        let access = Access {
            url: url.into(),
            token: token.filter(|token| !token.is_empty()),
            credentials: read(credentials)?,
            certificate: certificate.map(Path::to_owned),
        };
        access.options().map(|_| access)
    }

    fn options(&self) -> Result<ConnectOptions> {
        let mut options = ConnectOptions::new()
            .name("pentalab")
            .ignore_discovered_servers()
            .reconnect_delay_callback(|attempts| RETRY * u32::from(attempts > 1));
        if let Some(token) = &self.token {
            options = options.token(token.clone());
        }
        if let Some(credentials) = &self.credentials {
            options = options
                .credentials(credentials)
                .map_err(|_| bad!("--credentials: expected a NATS credentials file with a JWT and a seed"))?;
        }
        if let Some(certificate) = &self.certificate {
            options = options.add_root_certificates(certificate.clone()).require_tls(true);
        }
        Ok(options)
    }

    /// Tries until the server answers. A refusal is final.
    pub(super) async fn connect(&self, waiting: impl Fn(String)) -> Result<Client> {
        loop {
            let error = match self.options()?.connect(&self.url).await {
                Ok(client) => return Ok(client),
                Err(error) => error,
            };
            let is_certificate = error.to_string().contains("certificate");
            match error.kind() {
                ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => {
                    anyhow::bail!(
                        "the server at {} refused the login; give {TOKEN_VARIABLE}, --token-file or --credentials",
                        self.url
                    )
                }
                ConnectErrorKind::Io | ConnectErrorKind::TimedOut | ConnectErrorKind::Dns if !is_certificate => {
                    waiting(format!("the NATS server at {} ({error})", self.url));
                }
                _ => anyhow::bail!("cannot connect to {}: {error}. For a private certificate, give --tls-ca", self.url),
            }
            tokio::time::sleep(RETRY).await;
        }
    }
}
