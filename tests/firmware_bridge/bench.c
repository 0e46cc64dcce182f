// Runs a compiled sketch under simavr, wired to seven switches and to seven colour sensors behind a multiplexer.
//
//   bench SKETCH.elf FD       the UART goes to the open file FD, in real time
//
// Lines on standard input change the wiring:
//   pin N LEVEL               drive the switch of channel N; level 2 is a loose wire that never rests
//   colour N R G B C          what sensor N sees
//   fault N KIND              0 none, 1 unplugged, 2 holds the bus when selected, 3 loses power for a moment
#include <avr_ioport.h>
#include <avr_twi.h>
#include <avr_uart.h>
#include <fcntl.h>
#include <sim_avr.h>
#include <sim_elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { CHANNELS = 7, MUX = 0x70, SENSOR = 0x29, TWCR = 0xBC, TWIE = 0x01, CYCLES_PER_MS = 16000 };
enum { HEALTHY, UNPLUGGED, HOLDS_BUS, BLINKS };
enum { ENABLE = 0x00, ID = 0x12, STATUS = 0x13, DATA = 0x14 };

static avr_t *avr;
static avr_irq_t *twi_in;
static int uart_fd, levels[CHANNELS], faults[CHANNELS];
static uint8_t registers[CHANNELS][32], selected, talking_to, pointer, bytes_written, advancing;

static void on_uart(avr_irq_t *irq, uint32_t value, void *unused) {
  uint8_t byte = value;
  if (write(uart_fd, &byte, 1) != 1) exit(0);
}

static int channel(void) { return selected & 0x7F ? __builtin_ctz(selected) : -1; }

static uint8_t read_register(void) {
  uint8_t *sensor = registers[channel()], at = pointer % 32;
  pointer += advancing;
  if (at == ID) return 0x44;
  if (at < STATUS) return sensor[at];
  if (sensor[ENABLE] != 0x03) return 0;
  return at == STATUS ? 0x01 : sensor[at];
}

static void write_sensor(uint8_t byte) {
  if (bytes_written++) {
    registers[channel()][pointer % 32] = byte;
  } else if (byte & 0x80) {
    pointer = byte & 0x1F;
    advancing = (byte & 0x60) == 0x20;
  }
}

static void on_twi(avr_irq_t *irq, uint32_t value, void *unused) {
  avr_twi_msg_irq_t message = {.u.v = value};
  uint8_t kind = message.u.twi.msg, address = message.u.twi.addr;
  if (kind & TWI_COND_STOP) talking_to = 0;
  if (kind & TWI_COND_START) {
    int there = address >> 1 == MUX || (address >> 1 == SENSOR && channel() >= 0 && faults[channel()] != UNPLUGGED);
    talking_to = there ? address >> 1 : 0;
    bytes_written = 0;
    if (there) avr_raise_irq(twi_in, avr_twi_irq_msg(TWI_COND_ACK, address, 1));
  }
  if (!talking_to) return;
  if (kind & TWI_COND_WRITE) {
    avr_raise_irq(twi_in, avr_twi_irq_msg(TWI_COND_ACK, address, 1));
    if (talking_to == MUX) selected = message.u.twi.data;
    else write_sensor(message.u.twi.data);
  }
  if (kind & TWI_COND_READ) avr_raise_irq(twi_in, avr_twi_irq_msg(TWI_COND_READ, address, read_register()));
}

static void on_mux_reset(avr_irq_t *irq, uint32_t level, void *unused) {
  if (!level) selected = 0;
}

// Channels 0 to 5 are D2 to D7, and channel 6 is B0.
static void drive_pins(unsigned long ms) {
  uint8_t bits = 0;
  for (int n = 0; n < CHANNELS; n++) bits |= (levels[n] == 2 ? ms / 4 % 2 : levels[n]) << n;
  avr_ioport_external_t d = {.name = 'D', .mask = 0xFC, .value = (uint8_t)(bits << 2)};
  avr_ioport_external_t b = {.name = 'B', .mask = 0x01, .value = bits >> 6};
  avr_ioctl(avr, AVR_IOCTL_IOPORT_SET_EXTERNAL('D'), &d);
  avr_ioctl(avr, AVR_IOCTL_IOPORT_SET_EXTERNAL('B'), &b);
  for (int n = 0; n < CHANNELS; n++)
    avr_raise_irq(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ(n < 6 ? 'D' : 'B'), n < 6 ? n + 2 : 0), bits >> n & 1);
}

static void obey(const char *line) {
  unsigned n, value, counts[4];
  if (sscanf(line, "pin %u %u", &n, &value) == 2 && n < CHANNELS) levels[n] = value;
  if (sscanf(line, "fault %u %u", &n, &value) == 2 && n < CHANNELS) {
    faults[n] = value;
    if (value != HEALTHY) registers[n][ENABLE] = 0;
  }
  if (sscanf(line, "colour %u %u %u %u %u", &n, counts + 1, counts + 2, counts + 3, counts) == 5 && n < CHANNELS)
    for (int byte = 0; byte < 8; byte++) registers[n][DATA + byte] = counts[byte / 2] >> byte % 2 * 8;
}

static int obey_input(void) {
  static char line[100];
  static size_t length;
  ssize_t got;
  while ((got = read(0, line + length, 1)) == 1) {
    if (line[length] != '\n' && ++length < sizeof line - 1) continue;
    line[length] = 0;
    obey(line);
    length = 0;
  }
  return got != 0;
}

static long now_ms(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void wire_up(void) {
  uint32_t flags = 0;  // neither an echo on our own output, nor a sleep whenever the sketch waits for the UART
  avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &flags);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), UART_IRQ_OUTPUT), on_uart, NULL);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_TWI_GETIRQ(0), TWI_IRQ_OUTPUT), on_twi, NULL);
  avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('B'), 1), on_mux_reset, NULL);
  twi_in = avr_io_getirq(avr, AVR_IOCTL_TWI_GETIRQ(0), TWI_IRQ_INPUT);
  for (int n = 0; n < CHANNELS; n++) levels[n] = 1;
}

int main(int argc, char **argv) {
  static elf_firmware_t firmware;
  if (argc != 3 || elf_read_firmware(argv[1], &firmware)) return 2;
  uart_fd = atoi(argv[2]);
  avr = avr_make_mcu_by_name("atmega328p");
  avr_init(avr);
  firmware.frequency = CYCLES_PER_MS * 1000;
  avr_load_firmware(avr, &firmware);
  wire_up();
  fcntl(0, F_SETFL, O_NONBLOCK);
  long start_ms = now_ms();
  for (long ms = 1; obey_input(); ms++) {
    drive_pins(ms);
    while (avr->cycle < (avr_cycle_count_t)ms * CYCLES_PER_MS) {
      // simavr has no wires to hold low. To the sketch it is the same if the transfer's interrupt never comes.
      if (!talking_to && channel() >= 0 && faults[channel()] == HOLDS_BUS) avr->data[TWCR] &= ~TWIE;
      if (avr_run(avr) == cpu_Crashed) return 1;
    }
    if (ms > now_ms() - start_ms + 5) usleep(5000);
  }
  return 0;
}
