extends RefCounted
## Makes a player's tickets from one secret, which never leaves the machine.

const SECRET_BYTES: int = 32

# By the path of its file.
var _secrets: Dictionary[String, PackedByteArray] = {}


## The same for the same file and `names`. No ticket tells anything of another.
func make(path: String, names: PackedStringArray) -> String:
	if not _secrets.has(path):
		_secrets[path] = _find_secret(path)
	var purpose: PackedByteArray = JSON.stringify(names).to_utf8_buffer()
	return Crypto.new().hmac_digest(HashingContext.HASH_SHA256, _secrets[path], purpose).hex_encode()


static func _find_secret(path: String) -> PackedByteArray:
	var secret: PackedByteArray = FileAccess.get_file_as_bytes(path) if FileAccess.file_exists(path) else []
	if secret.size() == SECRET_BYTES:
		return secret
	secret = Crypto.new().generate_random_bytes(SECRET_BYTES)
	if not path.is_empty():
		var file: FileAccess = FileAccess.open(path, FileAccess.WRITE)
		if file == null or not file.store_buffer(secret):
			push_warning("%s cannot be written, so a seat cannot be taken back after a restart" % path)
	return secret
