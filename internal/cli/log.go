package cli

import (
	"os"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"browserd/config"
	"browserd/internal/secrets"
	"browserd/internal/service"
)

var logLevels = map[string]zapcore.Level{
	"DEBUG": zap.DebugLevel, "INFO": zap.InfoLevel, "WARNING": zap.WarnLevel, "ERROR": zap.ErrorLevel, "CRITICAL": zap.DPanicLevel,
}

func newLogger(cfg config.Config) *zap.Logger {
	encoding := zap.NewProductionEncoderConfig()
	encoding.TimeKey, encoding.EncodeTime = "time", zapcore.ISO8601TimeEncoder
	output := zapcore.Lock(zapcore.AddSync(maskedStderr{service.NewVault(cfg)}))
	return zap.New(zapcore.NewCore(zapcore.NewJSONEncoder(encoding), output, logLevels[cfg.LogLevel]))
}

// maskedStderr takes whole lines of JSON, as zap writes them.
type maskedStderr struct{ vault *secrets.Vault }

func (m maskedStderr) Write(line []byte) (int, error) {
	_, err := os.Stderr.Write(m.vault.MaskJSON(secrets.Everyone, line))
	return len(line), err
}
