import subprocess


def afresh(command, folder):
    """Through a shell: a direct child starts with this process's peak memory, which trips a fuzzer's cap."""
    shell = ["sh", "-c", '"$@"; exit $?', "sh"]
    return subprocess.run([*shell, *command], cwd=folder, capture_output=True, text=True, errors="replace")
