//! `primed setup-java`.

use std::io::{self, Write};
use std::path::Path;
use std::{env, fs};

/// Makes `home/bin/java` a name of this program. It never replaces a `java` that is something else.
pub fn setup(home: &Path) -> Result<(), String> {
    let java = home.join("bin").join(format!("java{}", env::consts::EXE_SUFFIX));
    let install = || {
        let own = env::current_exe()?;
        fs::create_dir_all(home.join("bin"))?;
        if java.read_link().is_ok_and(|target| target.file_name() == own.file_name()) {
            fs::remove_file(&java)?;
        }
        link(&own, &java)?;
        std::path::absolute(home)
    };
    let home = install().map_err(|error| format!("cannot create {}: {error}", java.display()))?;
    let advice = format!("In VS Code, set tlaplus.java.home to {}", home.display());
    writeln!(io::stdout(), "Created {}\n{advice}", java.display()).map_err(|error| error.to_string())
}

#[cfg(unix)]
fn link(own: &Path, java: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(own, java)
}

/// Symbolic links need a privilege on Windows.
#[cfg(not(unix))]
fn link(own: &Path, java: &Path) -> io::Result<()> {
    io::copy(&mut fs::File::open(own)?, &mut fs::File::create_new(java)?).map(drop)
}
