//! How to reach the server. Secrets stay in this type, which is never stored or printed.

use crate::error::{bad, require};
use crate::pool::TOKEN_VARIABLE;
use crate::text::{SETTINGS_LIMIT, excerpt, read_text};
use anyhow::{Result, anyhow};
use async_nats::jetstream::{self, context::AccountErrorKind};
use async_nats::{Client, ClientError, ConnectErrorKind, ConnectOptions, Event, ServerAddr, ServerError};
use std::path::{Path, PathBuf};
use std::time::Duration;
use tokio::sync::mpsc::{UnboundedReceiver, unbounded_channel};

const NEEDED_SUBJECTS: &str = "pentalab.>, $JS.> and _INBOX.>";
/// The lab only tidies up or explains with these.
const OPTIONAL_SUBJECTS: [&str; 2] = ["$JS.API.STREAM.NAMES", "$JS.API.INFO"];
const RETRY: Duration = Duration::from_millis(300);
pub(super) const REQUEST_TIMEOUT: Duration = Duration::from_secs(3);

pub struct Access {
    pub(super) url: String,
    /// The one that was checked, and so the only one that is connected to.
    address: ServerAddr,
    token: Option<String>,
    credentials: Option<String>,
    certificate: Option<PathBuf>,
    /// A worker may play with another build of an engine.
    pub allows_other_builds: bool,
}

/// A client that has been let in. It connects again by itself, and learns of a refusal only as an event.
pub(super) struct Login {
    pub client: Client,
    pub refusals: UnboundedReceiver<anyhow::Error>,
}

/// By the name alone, as looking one up could give another answer later.
fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<std::net::IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.to_canonical().is_loopback())
}

fn refused_login(url: &str) -> anyhow::Error {
    anyhow!("the server at {url} refused the login; give the right {TOKEN_VARIABLE}, --token-file or --credentials")
}

fn denies_needed_subject(error: &str) -> bool {
    error.to_lowercase().contains("permissions violation")
        && !OPTIONAL_SUBJECTS.iter().any(|subject| error.contains(subject))
}

fn refusal(url: &str, event: Event) -> Option<anyhow::Error> {
    let logins =
        [ConnectErrorKind::AuthorizationViolation, ConnectErrorKind::Authentication].map(|kind| kind.to_string());
    match event {
        Event::ServerError(ServerError::AuthorizationViolation) => Some(refused_login(url)),
        Event::ClientError(ClientError::Other(kind)) if logins.contains(&kind) => Some(refused_login(url)),
        Event::ServerError(ServerError::Other(text)) if denies_needed_subject(&text) => {
            Some(anyhow!("the server at {url} refused a permission ({}); allow {NEEDED_SUBJECTS}", excerpt(&text)))
        }
        _ => None,
    }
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
        let address = url.parse::<ServerAddr>().ok().filter(|address| has_scheme && !address.host().is_empty());
        let address = address.ok_or_else(|| bad!("--cluster {url}: expected nats://HOST:PORT or tls://HOST:PORT"))?;
        let read = |path: Option<&Path>| path.map(|path| read_text(path, SETTINGS_LIMIT)).transpose();
        let token = read(token_file)?.or(std::env::var(TOKEN_VARIABLE).ok()).map(|token| token.trim().to_owned());
        read(certificate)?;
        let access = Access {
            url: url.into(),
            address,
            token: token.filter(|token| !token.is_empty()),
            credentials: read(credentials)?,
            certificate: certificate.map(Path::to_owned),
            allows_other_builds: false,
        };
        let has_secret = access.token.is_some() || access.credentials.is_some();
        let is_encrypted = access.address.tls_required() || access.certificate.is_some();
        require!(
            !has_secret || is_encrypted || is_loopback(access.address.host()),
            "--cluster {url}: the login would cross the network in clear. Start the server with --tls, --tlscert and \
             --tlskey, and give tls://HOST:PORT, with --tls-ca FILE for a private certificate; or go through an SSH tunnel to 127.0.0.1"
        );
        access.options()?;
        Ok(access)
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

    /// One try. The inner error says what to wait for, and the outer one is final.
    async fn try_login(&self) -> Result<Result<Login, String>> {
        let (sender, refusals) = unbounded_channel();
        let url = self.url.clone();
        let options = self.options()?.event_callback(move |event| {
            if let Some(refusal) = refusal(&url, event) {
                let _ = sender.send(refusal);
            }
            async {}
        });
        let error = match options.connect(&self.address).await {
            Ok(client) => return self.require_jetstream(&client).await.map(|()| Ok(Login { client, refusals })),
            Err(error) => error,
        };
        let is_certificate = error.to_string().contains("certificate");
        match error.kind() {
            ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => {
                Err(refused_login(&self.url))
            }
            ConnectErrorKind::Io | ConnectErrorKind::TimedOut | ConnectErrorKind::Dns if !is_certificate => {
                Ok(Err(format!("the NATS server at {} ({error})", self.url)))
            }
            _ => Err(anyhow!("cannot connect to {}: {error}. For a private certificate, give --tls-ca", self.url)),
        }
    }

    /// Tries until the server answers. A refusal is final.
    pub(super) async fn connect(&self, waiting: impl Fn(String)) -> Result<Login> {
        loop {
            match self.try_login().await? {
                Ok(login) => return Ok(login),
                Err(what) => waiting(what),
            }
            tokio::time::sleep(RETRY).await;
        }
    }

    /// Fails if the server refuses. One that is only down can be waited for.
    pub fn check(&self) -> Result<()> {
        let tried = super::runtime()?.block_on(async { tokio::time::timeout(REQUEST_TIMEOUT, self.try_login()).await });
        tried.map_or(Ok(()), |login| login.map(drop))
    }

    pub(super) fn no_jetstream(&self) -> anyhow::Error {
        anyhow!(
            "the server at {} has no JetStream for this login; start it with -js, or enable it for the account",
            self.url
        )
    }

    /// A server without JetStream of its own may still pass requests on to one that has it.
    pub(super) async fn require_jetstream(&self, client: &Client) -> Result<()> {
        if client.server_info().jetstream {
            return Ok(());
        }
        match jetstream::new(client.clone()).query_account().await.map_err(|error| error.kind()) {
            Err(AccountErrorKind::JetStreamUnavailable | AccountErrorKind::JetStream(_)) => Err(self.no_jetstream()),
            _ => Ok(()),
        }
    }
}
