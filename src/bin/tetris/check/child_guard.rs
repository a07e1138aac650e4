//! A child process that is killed on drop, together with its descendants.

pub use platform::ChildGuard;

/// The child stays in this process group, so that it can use the terminal. This process is a
/// subreaper, so it inherits every orphan, even one that has started its own session.
#[cfg(target_os = "linux")]
mod platform {
    use std::process::{Child, Command};
    use std::{fs, io};

    use rustix::process::{
        Pid, Signal, WaitOptions, getpid, kill_process, set_child_subreaper, waitpid,
    };

    pub struct ChildGuard {
        pub child: Child,
        /// The children that existed before the spawn, which must not be killed.
        preexisting_children: Vec<Pid>,
    }

    impl ChildGuard {
        pub fn spawn(mut command: Command) -> io::Result<Self> {
            let _ = set_child_subreaper(Some(getpid()));
            let preexisting_children = list_child_pids();
            Ok(Self { child: command.spawn()?, preexisting_children })
        }
    }

    impl Drop for ChildGuard {
        fn drop(&mut self) {
            let _ = self.child.kill();
            let _ = self.child.wait();
            while let Some(orphan) =
                list_child_pids().into_iter().find(|pid| !self.preexisting_children.contains(pid))
                && kill_process(orphan, Signal::KILL).is_ok()
            {
                let _ = waitpid(Some(orphan), WaitOptions::empty());
            }
        }
    }

    fn list_child_pids() -> Vec<Pid> {
        let mut children = Vec::new();
        for thread in fs::read_dir("/proc/self/task").into_iter().flatten().flatten() {
            let pid_list = fs::read_to_string(thread.path().join("children")).unwrap_or_default();
            children.extend(pid_list.split(' ').filter_map(|pid| Pid::from_raw(pid.parse().ok()?)));
        }
        children
    }
}

/// The child gets its own process group, or its own job object on Windows.
#[cfg(not(target_os = "linux"))]
mod platform {
    use std::io;
    use std::process::Command;

    use process_wrap::std::{ChildWrapper, CommandWrap};

    pub struct ChildGuard {
        pub child: Box<dyn ChildWrapper>,
    }

    impl ChildGuard {
        pub fn spawn(command: Command) -> io::Result<Self> {
            #[cfg(unix)]
            let wrapper = process_wrap::std::ProcessGroup::leader();
            #[cfg(windows)]
            let wrapper = process_wrap::std::JobObject;
            Ok(Self { child: CommandWrap::from(command).wrap(wrapper).spawn()? })
        }
    }

    impl Drop for ChildGuard {
        fn drop(&mut self) {
            let _ = self.child.kill();
        }
    }
}
