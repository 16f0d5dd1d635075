-- The default compression takes longer than all else that goes into storing an attempt. Stored rows stay as they are.
DO $$
BEGIN
    EXECUTE 'ALTER TABLE "AttemptBody"
        ALTER COLUMN "output" SET COMPRESSION lz4,
        ALTER COLUMN "context" SET COMPRESSION lz4,
        ALTER COLUMN "trace" SET COMPRESSION lz4';
EXCEPTION WHEN feature_not_supported OR syntax_error THEN
    -- This server has no lz4.
    NULL;
END $$;
