import { X509Certificate } from 'node:crypto';

/** PEM with any text around it, or one certificate in DER, as Windows exports it. Throws for anything else. */
export function certificatesIn(bytes: Buffer): X509Certificate[] {
  // Without its zeros, PEM that PowerShell saved as UTF-16 is PEM.
  const text = bytes.toString('latin1').replaceAll('\0', '');
  const blocks = text.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g) ?? [bytes];
  return blocks.map((block) => new X509Certificate(block));
}
