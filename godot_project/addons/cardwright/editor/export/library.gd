@tool
extends RefCounted
## Whether an exported game could load the extension's library. Godot at most warns, and writes one that cannot start.

const ARCHITECTURES: Array[String] = ["x86_32", "x86_64", "arm32", "arm64", "rv64", "ppc64", "loongarch64", "wasm32"]


## Why a game with these feature tags could not load the `.gdextension`; empty if it could.
static func problems(extension: String, features: PackedStringArray) -> PackedStringArray:
	if "web_noextensions" in features:
		return ["Turn on the preset's option Variant > Extensions Support, or the game cannot load Cardwright."]
	var manifest: ConfigFile = ConfigFile.new()
	manifest.load(extension)
	var found: PackedStringArray = []
	for architecture: String in ARCHITECTURES.filter(func(tag: String) -> bool: return tag in features):
		var fits: Callable = func(tag: String) -> bool:
			return tag == architecture or (tag in features and tag not in ARCHITECTURES)
		var serves: Callable = func(key: String) -> bool:
			var file: String = manifest.get_value("libraries", key)
			file = extension.get_base_dir().path_join(file) if file.is_relative_path() else file
			return Array(key.split(".")).all(fits) and FileAccess.file_exists(file)
		if not Array(manifest.get_section_keys("libraries")).any(serves):
			var advice: String = "docs/install.md in the addon lists the platforms."
			found.append("This copy of Cardwright has no library for %s on this platform. " % architecture + advice)
	return found
