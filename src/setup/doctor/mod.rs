//! Finds out what is set up here, and whether it works. Nothing is written.

mod hooks;
mod inputs;

pub use self::hooks::has_hooks;

use crate::base::paths;
use crate::base::time::Clock;
use crate::config::{self, Flags};
use crate::hosts;
use crate::messages::{AnyMessage, DoctorTopic, Health};
use crate::model::Settings;

pub struct Diagnosis {
    pub topic: DoctorTopic,
    pub health: Health,
    pub message: AnyMessage,
}

pub fn examine(flags: &Flags) -> Vec<Diagnosis> {
    let loaded = config::load(flags, paths::working_dir());
    let configuration =
        loaded.as_ref().map_or_else(|error| (Health::Broken, error.clone().into()), inputs::configuration);
    let settings = loaded.unwrap_or_else(|_| Settings::new(Clock::new(None)));
    let topics = [
        (DoctorTopic::Program, vec![hooks::own_program()]),
        (DoctorTopic::Configuration, vec![configuration]),
        (DoctorTopic::DataDirectory, inputs::data_directory(&settings)),
        (DoctorTopic::Transcripts, inputs::transcripts(&settings)),
        (DoctorTopic::Sessions, vec![inputs::sessions(&settings)]),
        (
            DoctorTopic::GitHook,
            [hooks::of_git()].into_iter().chain(hooks::git_hook_without_input(&settings)).collect(),
        ),
    ];
    let of_hosts = hosts::with_hooks().map(|host| {
        (
            DoctorTopic::Host { title: host.info.title },
            hooks::of_host(host, settings.protocol.configured_dispatch_tools()),
        )
    });
    let diagnose = |(topic, results): (DoctorTopic, Vec<(Health, AnyMessage)>)| {
        results.into_iter().map(move |(health, message)| Diagnosis { topic, health, message })
    };
    topics.into_iter().chain(of_hosts).flat_map(diagnose).collect()
}
